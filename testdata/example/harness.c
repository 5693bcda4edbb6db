// Runs a float32 pad kernel of rank 4 on a fixture set. Put your own in place of my_pad.
//
//   tpad fixtures golden --ranks 4 --axis -2,-1 --raw
//   cc -o harness harness.c && mkdir results && ./harness golden results
//   tpad compare --fixtures golden results
//
// For NHWC, give --axis 1,2 instead. For crops, add --with negative.
// With -DMISTAKE, reflect repeats the edge cell.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// source gives the cell, of n, that cell i of the output copies. It is -1 for the constant.
static long source(long i, long n, const long pad[2], const char *mode) {
    i -= pad[0];
    if (strcmp(mode, "wrap") == 0) { // it repeats only the cells that a crop leaves
        long start = pad[0] < 0 ? -pad[0] : 0, kept = n - start + (pad[1] < 0 ? pad[1] : 0);
        return start + ((i - start) % kept + kept) % kept;
    }
    if (i >= 0 && i < n) return i;
    if (strcmp(mode, "constant") == 0) return -1;
    if (strcmp(mode, "edge") == 0 || n == 1) return i < 0 ? 0 : n - 1;
    int repeats_edge = strcmp(mode, "symmetric") == 0;
#ifdef MISTAKE
    repeats_edge = 1;
#endif
    long period = repeats_edge ? 2 * n : 2 * n - 2;
    long phase = (i % period + period) % period;
    return phase < n ? phase : period - phase - repeats_edge;
}

// my_pad takes its widths as np.pad does: before and after, for each axis in turn.
static void my_pad(const float *in, float *out, const long shape[4], const long out_shape[4],
                   const long pad[8], const char *mode, float constant) {
    for (long n = 0; n < out_shape[0]; n++)
        for (long c = 0; c < out_shape[1]; c++)
            for (long y = 0; y < out_shape[2]; y++) {
                long item = source(n, shape[0], &pad[0], mode);
                long channel = source(c, shape[1], &pad[2], mode);
                long row = source(y, shape[2], &pad[4], mode);
                long start = ((item * shape[1] + channel) * shape[2] + row) * shape[3];
                for (long x = 0; x < out_shape[3]; x++) {
                    long column = source(x, shape[3], &pad[6], mode);
                    *out++ = item < 0 || channel < 0 || row < 0 || column < 0 ? constant : in[start + column];
                }
            }
}

// No case holds these values, so they show in a result. NaN would not do: some cases pad with it.
static const float UNWRITTEN = -11111; // fills the output and its guards
static const float STRAY = -22222;     // fills the input's guards

enum { GUARD = 4096 }; // cells on each side of an array

enum { MAX_LINE = 4096, MAX_COLUMNS = 64 };

typedef struct {
    char text[MAX_LINE];
    char *fields[MAX_COLUMNS];
    int count;
} Row;

static void require(int ok, const char *problem, const char *subject) {
    if (ok) return;
    fprintf(stderr, "harness: %s %s\n", problem, subject);
    exit(2);
}

static int read_row(FILE *file, Row *row) {
    if (!fgets(row->text, MAX_LINE, file)) return 0;
    row->count = 0;
    for (char *f = strtok(row->text, "\t\r\n"); f && row->count < MAX_COLUMNS; f = strtok(NULL, "\t\r\n"))
        row->fields[row->count++] = f;
    return 1;
}

static const char *field(const Row *header, const Row *row, const char *name) {
    int i = 0;
    while (i < header->count && strcmp(header->fields[i], name) != 0) i++;
    require(i < header->count && i < row->count, "cases.tsv has no", name);
    return row->fields[i];
}

static void parse_list(const char *list, long *values, int count) {
    char *next = (char *)list;
    for (int i = 0; i < count; i++) {
        values[i] = strtol(next, &next, 10);
        require(*next++ == (i + 1 < count ? ',' : '\0'), "this kernel takes only --ranks 4, not", list);
    }
}

// path_in gives a path that lasts until the next call.
static const char *path_in(const char *folder, const char *name, const char *suffix) {
    static char path[MAX_LINE];
    snprintf(path, sizeof path, "%s/%s%s", folder, name, suffix);
    return path;
}

static FILE *open_file(const char *path, const char *how) {
    FILE *file = fopen(path, how);
    require(file != NULL, "cannot open", path);
    return file;
}

static long cells(const long shape[4]) { return shape[0] * shape[1] * shape[2] * shape[3]; }

// new_guarded fills an array, and a guard on each side of it, with poison.
static float *new_guarded(long count, float poison) {
    float *block = malloc((count + 2 * GUARD) * sizeof *block);
    require(block != NULL, "out of", "memory");
    for (long i = 0; i < count + 2 * GUARD; i++) block[i] = poison;
    return block + GUARD;
}

static void check_guards(const float *array, long count, float poison, const char *which, const char *name) {
    for (long i = 0; i < GUARD; i++) {
        int before = array[-1 - i] != poison, after = array[count + i] != poison;
        if (!before && !after) continue;
        fprintf(stderr, "harness: %s: the kernel wrote %s its %s of %ld cells, at index %ld\n", name,
                before ? "before" : "past", which, count, before ? -1 - i : count + i);
        exit(1);
    }
}

static void run_case(const Row *header, const Row *row, const char *golden, const char *results) {
    const char *name = field(header, row, "name");
    require(strcmp(field(header, row, "dtype"), "float32") == 0, "float32 is needed in", name);
    long shape[4], out_shape[4], pad[8];
    parse_list(field(header, row, "shape"), shape, 4);
    parse_list(field(header, row, "out_shape"), out_shape, 4);
    parse_list(field(header, row, "pad_width"), pad, 8);
    float constant = (float)strtod(field(header, row, "constant_values"), NULL); // "-" gives 0

    long in_cells = cells(shape), out_cells = cells(out_shape);
    float *in = new_guarded(in_cells, STRAY), *out = new_guarded(out_cells, UNWRITTEN);
    FILE *file = open_file(path_in(golden, name, ".in.bin"), "rb");
    require((long)fread(in, sizeof *in, in_cells, file) == in_cells, "cannot read", name);
    fclose(file);

    remove(path_in(results, name, ".bin")); // or a crash or an overrun could pass on an earlier run's result
    my_pad(in, out, shape, out_shape, pad, field(header, row, "mode"), constant);
    check_guards(in, in_cells, STRAY, "input", name);
    check_guards(out, out_cells, UNWRITTEN, "output", name);

    file = open_file(path_in(results, name, ".bin"), "wb");
    require((long)fwrite(out, sizeof *out, out_cells, file) == out_cells, "cannot write", name);
    require(fclose(file) == 0, "cannot write", name);
    free(in - GUARD);
    free(out - GUARD);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage:", "harness GOLDEN RESULTS");
    FILE *cases = open_file(path_in(argv[1], "cases", ".tsv"), "r");
    Row header, row;
    require(read_row(cases, &header), "nothing is in", "cases.tsv");
    while (read_row(cases, &row)) run_case(&header, &row, argv[1], argv[2]);
    return 0;
}
