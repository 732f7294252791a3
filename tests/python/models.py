#!/usr/bin/env python3
"""Take pretrained models through from_torch, optimize, check and compile, and compare with PyTorch.

usage: models.py [NAME...]
It downloads the weights from Hugging Face, and takes several minutes.
"""

import sys
import time

import numpy as np
import pleat
import timm
import torch
import transformers as hub
from torch.export import Dim

ROWS = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
BATCH = {0: Dim.DYNAMIC}
SIZES = [(2, 9), (1, 1), (3, 17), (1, 40)]  # The first is traced.


def words(batch, length):
    return torch.randint(5, 1000, (batch, length))


def text(batch, length):
    mask = torch.ones(batch, length, dtype=torch.int64)
    mask[1:, length // 2 + 1 :] = 0
    return {"input_ids": words(batch, length), "attention_mask": mask}


def translation(batch, length):
    return {**text(batch, length), "decoder_input_ids": words(batch, length // 2 + 1)}


def speech(batch, length):
    return {
        "input_features": torch.randn(batch, 80, 3000),
        "decoder_input_ids": words(batch, length),
    }


def images(name):
    return lambda batch, _: {name: torch.randn(batch, 3, 224, 224)}


def sound(batch, length):
    return {"input_values": torch.randn(batch, 4000 + 300 * length)}


def pretrained(kind, name):
    return lambda: getattr(hub, kind).from_pretrained(name, dtype=torch.float32)


MODELS = {
    "minilm": (pretrained("AutoModel", "sentence-transformers/all-MiniLM-L6-v2"), text),
    "distilbert": (pretrained("AutoModel", "distilbert/distilbert-base-uncased"), text),
    "distilgpt2": (pretrained("AutoModelForCausalLM", "distilbert/distilgpt2"), text),
    "smollm2": (pretrained("AutoModelForCausalLM", "HuggingFaceTB/SmolLM2-135M-Instruct"), text),
    "t5": (pretrained("AutoModelForSeq2SeqLM", "google-t5/t5-small"), translation),
    "whisper": (pretrained("AutoModelForSpeechSeq2Seq", "openai/whisper-tiny"), speech),
    "resnet18": (lambda: timm.create_model("resnet18.a1_in1k", pretrained=True), images("x")),
    "vit": (pretrained("AutoModel", "google/vit-base-patch16-224"), images("pixel_values")),
    "roberta": (pretrained("AutoModel", "FacebookAI/roberta-base"), text),
    "mpnet": (pretrained("AutoModel", "sentence-transformers/all-mpnet-base-v2"), text),
    "flan_t5": (pretrained("AutoModelForSeq2SeqLM", "google/flan-t5-small"), translation),
    "dinov2": (pretrained("AutoModel", "facebook/dinov2-small"), images("pixel_values")),
    "wav2vec2": (pretrained("AutoModel", "facebook/wav2vec2-base-960h"), sound),
}


def timed(name, function, *arguments, **named):
    start = time.perf_counter()
    result = function(*arguments, **named)
    print(f"{name} {time.perf_counter() - start:.1f} s,", end=" ", flush=True)
    return result


def worst_error(load, draw):
    torch.manual_seed(0)
    model, example = load().eval(), draw(*SIZES[0])
    dynamic = {name: ROWS if x.dim() == 2 else BATCH for name, x in example.items()}
    exported = timed("export", pleat.from_torch, model, (), example, dynamic_shapes=dynamic)
    fused = timed("optimize", pleat.optimize, exported)
    # The checker's own sizes are shorter than the windows of a model of sound.
    shapes = {"shapes": "tensor<1x1000xf32>"} if draw is sound else {}
    verdict = timed("check", pleat.check, exported, fused, **shapes)
    assert verdict, verdict
    run = timed("compile", pleat.compile, exported)
    errors = []
    for sizes in SIZES[1:]:
        inputs = draw(*sizes)
        with torch.no_grad():
            wanted = model(**inputs)
        wanted = (wanted if isinstance(wanted, torch.Tensor) else wanted[0]).numpy()
        got = run(*inputs.values())
        got = got[0] if isinstance(got, tuple) else got
        assert got.shape == wanted.shape
        errors.append(np.abs(got - wanted).max() / np.abs(wanted).max())
    return np.max(errors)


def main():
    hub.logging.set_verbosity_error()
    hub.logging.disable_progress_bar()
    failures = 0
    for name in sys.argv[1:] or MODELS:
        print(f"{name}:", end=" ", flush=True)
        try:
            error = worst_error(*MODELS[name])
            print(f"differs by {error:.1e}", flush=True)
            failures += not error < 1e-3
        except (AssertionError, pleat.Error) as error:
            print(f"FAILED: {str(error)[:600]}", flush=True)
            failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
