// Runs a float32 NCHW pad kernel on a fixture set. Put your own in place of pad_planes.
//
//   tpad fixtures golden --ranks 4 --axis -2,-1 --raw
//   cc -o harness harness.c && mkdir results && ./harness golden results
//   tpad compare --fixtures golden results
//
// With -DMISTAKE, reflect repeats the edge cell.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// source gives the cell, of n, that position i copies. It is -1 for the constant.
static long source(long i, long n, const char *mode) {
    if (i >= 0 && i < n) return i;
    if (strcmp(mode, "constant") == 0) return -1;
    if (strcmp(mode, "edge") == 0 || n == 1) return i < 0 ? 0 : n - 1;
    if (strcmp(mode, "wrap") == 0) return (i % n + n) % n;
    int repeats_edge = strcmp(mode, "symmetric") == 0;
#ifdef MISTAKE
    repeats_edge = 1;
#endif
    long period = repeats_edge ? 2 * n : 2 * n - 2;
    long phase = (i % period + period) % period;
    return phase < n ? phase : period - phase - repeats_edge;
}

// pad_planes takes its widths as PyTorch does: left, right, top, bottom.
static void pad_planes(const float *in, float *out, const long shape[4], const long pad[4],
                       const char *mode, float constant) {
    long height = shape[2], width = shape[3];
    for (long plane = 0; plane < shape[0] * shape[1]; plane++)
        for (long y = -pad[2]; y < height + pad[3]; y++)
            for (long x = -pad[0]; x < width + pad[1]; x++) {
                long row = source(y, height, mode), column = source(x, width, mode);
                *out++ = row < 0 || column < 0 ? constant : in[(plane * height + row) * width + column];
            }
}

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

static void parse_four(const char *list, long v[4]) {
    char more;
    int count = sscanf(list, "%ld,%ld,%ld,%ld%c", &v[0], &v[1], &v[2], &v[3], &more);
    require(count == 4, "this kernel takes only --ranks 4, so four numbers are needed, not", list);
}

static FILE *open_in(const char *folder, const char *name, const char *suffix, const char *how) {
    char path[MAX_LINE];
    snprintf(path, sizeof path, "%s/%s%s", folder, name, suffix);
    FILE *file = fopen(path, how);
    require(file != NULL, "cannot open", path);
    return file;
}

static size_t cells(const long shape[4]) { return shape[0] * shape[1] * shape[2] * shape[3]; }

static void run_case(const Row *header, const Row *row, const char *golden, const char *results) {
    const char *name = field(header, row, "name");
    require(strcmp(field(header, row, "dtype"), "float32") == 0, "float32 is needed in", name);
    long shape[4], out_shape[4], pad[4];
    parse_four(field(header, row, "shape"), shape);
    parse_four(field(header, row, "out_shape"), out_shape);
    parse_four(field(header, row, "torch_pad"), pad);
    float constant = (float)strtod(field(header, row, "constant_values"), NULL); // "-" gives 0

    float *in = calloc(cells(shape) + 1, sizeof *in); // an input may be empty
    float *out = calloc(cells(out_shape) + 1, sizeof *out);
    require(in && out, "no memory for", name);
    FILE *file = open_in(golden, name, ".in.bin", "rb");
    require(fread(in, sizeof *in, cells(shape), file) == cells(shape), "cannot read", name);
    fclose(file);

    pad_planes(in, out, shape, pad, field(header, row, "mode"), constant);

    file = open_in(results, name, ".bin", "wb");
    require(fwrite(out, sizeof *out, cells(out_shape), file) == cells(out_shape), "cannot write", name);
    require(fclose(file) == 0, "cannot write", name);
    free(in);
    free(out);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage:", "harness GOLDEN RESULTS");
    FILE *cases = open_in(argv[1], "cases", ".tsv", "r");
    Row header, row;
    require(read_row(cases, &header), "nothing is in", "cases.tsv");
    while (read_row(cases, &row)) run_case(&header, &row, argv[1], argv[2]);
    return 0;
}
