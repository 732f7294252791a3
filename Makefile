# A front for CMake. `make` builds build/pleat and the libraries; `make plugin` also builds
# build/libpleat-mlir.so, and `make test` runs the tests.

BUILD ?= build
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

.PHONY: all plugin test clean

all:
	cmake -S . -B $(BUILD) -DCMAKE_BUILD_TYPE=Release -DPLEAT_TESTS=OFF
	cmake --build $(BUILD) --parallel $(JOBS)

plugin:
	cmake -S . -B $(BUILD) -DCMAKE_BUILD_TYPE=Release -DPLEAT_TESTS=OFF -DPLEAT_MLIR=ON
	cmake --build $(BUILD) --parallel $(JOBS)

test:
	cmake -S . -B $(BUILD) -DCMAKE_BUILD_TYPE=Release -DPLEAT_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

clean:
	rm -rf $(BUILD)
