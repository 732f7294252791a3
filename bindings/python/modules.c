// The functions that read text. Each has a context of its own, so threads need no lock.
#include "core.h"

#include <pleat/fusion.h>

// As PyArg_ParseTuple() reads it with SOURCE.
typedef struct {
    const char *text;
    Py_ssize_t size;
    const char *name;
} Source;

#define SOURCE "(s#s)"
#define SOURCE_FIELDS(source) &(source).text, &(source).size, &(source).name

typedef struct {
    Absence absence;
    PleatContext *context;
    PleatStatus status;
    PyObject *listener; // Is called with each remark or finding. May be NULL.
    PyObject *progress; // May be NULL or None.
} Job;

// Calls the function with what `format` builds, during the job's absence.
static bool tell(Job *job, PyObject *function, const char *format, ...) {
    enter_python(&job->absence);
    if (!job->absence.has_raised) {
        va_list values;
        va_start(values, format);
        PyObject *arguments = Py_VaBuildValue(format, values);
        va_end(values);
        PyObject *result = arguments ? PyObject_CallObject(function, arguments) : NULL;
        job->absence.has_raised = !result;
        Py_XDECREF(arguments);
        Py_XDECREF(result);
    }
    leave_python(&job->absence);
    return !job->absence.has_raised;
}

static void tell_remark(void *job, const PleatError *remark) {
    tell(job, ((Job *)job)->listener, "(y)", remark->report);
}

static void tell_finding(void *job, const PleatFinding *found) {
    tell(job, ((Job *)job)->listener, "(yinyyyy)", found->function, (int)found->verdict,
         (Py_ssize_t)found->trials, found->reason, found->shapes,
         found->error ? found->error->report : NULL, found->note);
}

static bool tell_progress(void *user, const char *function, size_t done, size_t total) {
    (void)function;
    Job *job = user;
    return is_uninterrupted(&job->absence) &&
           (!job->progress || job->progress == Py_None ||
            tell(job, job->progress, "(nn)", (Py_ssize_t)done, (Py_ssize_t)total));
}

static bool start(Job *job) {
    leave_python(&job->absence);
    job->context = pleat_context_create();
    job->status = job->context ? PLEAT_OK : PLEAT_OUT_OF_MEMORY;
    if (job->context)
        pleat_set_threads(job->context, 0);
    return job->context;
}

static bool succeeds(Job *job, PleatStatus status) {
    job->status = status;
    return status == PLEAT_OK;
}

static bool read_source(Job *job, Source source, const PleatPipeline *pipeline,
                        PleatModule **module) {
    PleatReadOptions options = {.name = source.name, .borrow_text = true, .pipeline = pipeline};
    return succeeds(job,
                    pleat_read(job->context, source.text, (size_t)source.size, &options, module));
}

// Takes the GIL back. Returns false if an exception is set.
static bool finish(Job *job) {
    enter_python(&job->absence);
    const PleatError *error = job->context ? pleat_error(job->context) : NULL;
    if (!job->absence.has_raised && !error)
        PyErr_NoMemory();
    else if (!job->absence.has_raised && job->status != PLEAT_OK)
        raise_error(job->status == PLEAT_WRITE_FAILED ? PLEAT_OUT_OF_MEMORY : job->status,
                    error->message, error->file, error->line, error->column, error->report);
    pleat_context_destroy(job->context);
    return !PyErr_Occurred();
}

// Output, which grows by realloc() so that the pages of a large one only move.
typedef struct {
    char *bytes;
    size_t size, capacity;
} Text;

static bool append(void *user, const char *bytes, size_t size) {
    Text *text = user;
    if (size > text->capacity - text->size) {
        char *larger = realloc(text->bytes, 2 * (text->size + size));
        if (!larger)
            return false;
        *text = (Text){larger, text->size, 2 * (text->size + size)};
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    return true;
}

static PyObject *finish_with_text(Job *job, Text *text) {
    PyObject *result =
        finish(job) ? PyUnicode_DecodeUTF8(text->bytes, (Py_ssize_t)text->size, "backslashreplace")
                    : NULL;
    free(text->bytes);
    return result;
}

static PyObject *optimize(PyObject *self, PyObject *arguments) {
    (void)self;
    Source source;
    const char *passes;
    int generic;
    Job job = {0};
    if (!PyArg_ParseTuple(arguments, SOURCE "spO", SOURCE_FIELDS(source), &passes, &generic,
                          &job.listener))
        return NULL;
    PleatPipeline *pipeline;
    PleatModule *module;
    Text text = {0};
    if (start(&job) && succeeds(&job, pleat_pipeline_create(job.context, &pipeline)) &&
        (!*passes || succeeds(&job, pleat_pipeline_parse(pipeline, passes))) &&
        read_source(&job, source, pipeline, &module)) {
        pleat_set_remark_handler(job.context, tell_remark, &job);
        if (succeeds(&job, pleat_apply(module, pipeline)))
            job.status =
                pleat_print(module, &(PleatPrintOptions){.generic = generic}, append, &text);
    }
    return finish_with_text(&job, &text);
}

static PyObject *explain(PyObject *self, PyObject *arguments) {
    (void)self;
    Source source;
    int format, fewest;
    if (!PyArg_ParseTuple(arguments, SOURCE "ip", SOURCE_FIELDS(source), &format, &fewest))
        return NULL;
    Job job = {0};
    PleatModule *module;
    Text text = {0};
    if (start(&job) && read_source(&job, source, NULL, &module))
        job.status = (fewest ? pleat_explain_fewest_reshapes
                             : pleat_explain)(module, (PleatExplainFormat)format, append, &text);
    return finish_with_text(&job, &text);
}

static PyObject *check(PyObject *self, PyObject *arguments) {
    (void)self;
    Source sources[2];
    Job job = {0};
    PleatCheckOptions options = {
        .run = {.progress = tell_progress, .user = &job, .native.progress = tell_progress},
        .report = tell_finding,
        .user = &job};
    unsigned long long seed, max_steps;
    int has_tolerance, is_native, before_on_reference, native_if_large;
    if (!PyArg_ParseTuple(arguments, SOURCE SOURCE "zzKKpdpppO", SOURCE_FIELDS(sources[0]),
                          SOURCE_FIELDS(sources[1]), &options.run.entry, &options.run.shapes, &seed,
                          &max_steps, &has_tolerance, &options.tolerance, &before_on_reference,
                          &is_native, &native_if_large, &job.listener))
        return NULL;
    options.run.seed = seed;
    options.run.max_steps = max_steps;
    options.run.engine = is_native ? PLEAT_NATIVE_ENGINE : PLEAT_REFERENCE_ENGINE;
    options.native_if_large = native_if_large;
    options.has_tolerance = has_tolerance;
    options.before_on_reference = before_on_reference;
    PleatModule *before, *after;
    PleatVerdict verdict = PLEAT_NO_VERDICT;
    if (start(&job) && read_source(&job, sources[0], NULL, &before) &&
        read_source(&job, sources[1], NULL, &after))
        job.status = pleat_check(before, after, &options, &verdict);
    return finish(&job) ? PyLong_FromLong(verdict) : NULL;
}

static PyObject *compile(PyObject *self, PyObject *arguments) {
    (void)self;
    Source source;
    Job job = {0};
    PleatRunOptions options = {.user = &job, .native.progress = tell_progress};
    Py_ssize_t threads;
    int stand_ins;
    if (!PyArg_ParseTuple(arguments, SOURCE "zznzpO", SOURCE_FIELDS(source), &options.entry,
                          &options.shapes, &threads, &options.native.target, &stand_ins,
                          &job.progress))
        return NULL;
    if (threads < 0)
        return PyErr_Format(PyExc_ValueError, "threads must be 0 or more, not %zd", threads);
    options.native.threads = (size_t)threads;
    options.stand_ins = stand_ins;
    PleatModule *module;
    PleatProgram *program = NULL;
    if (start(&job) && read_source(&job, source, NULL, &module))
        job.status = pleat_compile(module, &options, &program);
    if (finish(&job))
        return wrap_program(program);
    pleat_program_free(program);
    return NULL;
}

PyMethodDef module_functions[] = {{"optimize", optimize, METH_VARARGS, NULL},
                                  {"explain", explain, METH_VARARGS, NULL},
                                  {"check", check, METH_VARARGS, NULL},
                                  {"compile", compile, METH_VARARGS, NULL},
                                  {NULL, NULL, 0, NULL}};
