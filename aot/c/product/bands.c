// The loop over a product's bands, and its division among threads.
#include <stdlib.h>

#include "aot/c/product/parts.h"

const char *moved(Kernel *kernel, const char *start, const char *index, int64_t step) {
  if (step == 0 || !strcmp(index, "0")) return start;
  if (!index[strspn(index, "0123456789")])
    index = TEXT(D, (int64_t)strtoll(index, NULL, 10) * step);
  else if (step != 1) index = TEXT(strpbrk(index, "+-") ? "(%s) * " D : "%s * " D, index, step);
  else if (strchr(index, '-')) index = TEXT("(%s)", index);
  return strcmp(start, "0") != 0 ? TEXT("%s + %s", start, index) : index;
}

// The size of equal pieces of at most `most`, whose number suits the threads.
static int64_t even_piece(int64_t size, int64_t most, int64_t threads, int64_t multiple) {
  int64_t pieces = round_up_to(divide_up(size, most), threads);
  return least_of(size, round_up_to(divide_up(size, pieces), multiple));
}

void bands_plan(Kernel *kernel, Bands *bands) {
  int64_t threads = kernel_threads(kernel, bands->work), sharing = threads;
  bands->part_columns = bands->columns;
  if (bands->stage) {
    bands->band_images = bands->band_lines = bands->count = 1;
    bands->threads = bands->stage->chain->threads;
    bands->part = bands->stage->chain->part;
    return;
  }
  if (bands->prefers_columns && bands->columns >= 2 * threads * PANEL) {
    bands->part_columns = even_piece(bands->columns, bands->columns, threads, PANEL);
    threads = divide_up(bands->columns, bands->part_columns);
    sharing = 1;
  }
  bands->band_images = 1;
  if (bands->joins_images && bands->band_lines >= bands->lines)
    bands->band_images = even_piece(bands->images, bands->band_lines / bands->lines, sharing, 1);
  bool images_suffice = bands->images % sharing == 0 || bands->images >= 4 * sharing;
  bands->band_lines =
      bands->band_images > 1
          ? bands->lines
          : even_piece(bands->lines, most_of(bands->band_lines, 1), images_suffice ? 1 : sharing,
                       most_of(bands->line_multiple, 1));
  bands->count =
      divide_up(bands->images, bands->band_images) * divide_up(bands->lines, bands->band_lines);
  bands->threads = (int)(sharing > 1 ? least_of(threads, bands->count) : threads);
  bands->part = bands->threads > 1 ? kernel_parts(kernel, bands->threads) : "0";
}

const char *bands_scratch(Kernel *kernel, const Bands *bands, const char *name, int64_t count) {
  count = round_up_to(count, PANEL);
  const char *all = kernel_scratch(kernel, TYPE_F32, count * bands->threads);
  LINE("float *%s = %s;", name, moved(kernel, all, bands->part, count));
  return name;
}

// The size of the piece that starts at `first`.
static const char *piece_text(Kernel *kernel, int64_t size, int64_t piece, const char *first) {
  return size % piece ? TEXT("lesser(" D ", " D " - %s)", piece, size, first) : TEXT(D, piece);
}

static void open_loop(Kernel *kernel, Bands *bands) {
  int64_t per_image = divide_up(bands->lines, bands->band_lines);
  const char *first = "0", *end = TEXT(D, bands->count);
  if (bands->threads > 1 && bands->part_columns == bands->columns) {
    first = TEXT("%s * " D " / %d", bands->part, bands->count, bands->threads);
    end = TEXT("(%s + 1) * " D " / %d", bands->part, bands->count, bands->threads);
  }
  LINE("for (ptrdiff_t band = %s; band < %s; band++) {", first, end);
  if (bands->images > bands->band_images) {
    LINE("ptrdiff_t image = %s;", per_image > 1 ? TEXT("band / " D, per_image)
                                                : moved(kernel, "0", "band", bands->band_images));
    bands->image = "image";
  }
  if (per_image > 1) {
    const char *within = bands->images > 1 ? TEXT("band %% " D, per_image) : "band";
    LINE("ptrdiff_t line = %s;", moved(kernel, "0", within, bands->band_lines));
    bands->line = "line";
    bands->starts_image = TEXT("line == 0 || band == %s", first);
  }
}

void bands_open(Kernel *kernel, Bands *bands) {
  bands->image = bands->line = bands->first_column = "0";
  bands->end_column = TEXT(D, bands->columns);
  if (bands->part_columns < bands->columns) {
    bands->first_column = moved(kernel, "0", bands->part, bands->part_columns);
    bands->end_column =
        TEXT("lesser((%s + 1) * " D ", " D ")", bands->part, bands->part_columns, bands->columns);
  }
  if (bands->count > 1) open_loop(kernel, bands);
  if (bands->stage) {
    bands->image = bands->stage->chain->image;
    bands->line = bands->stage->line;
  }
  bands->image_count = piece_text(kernel, bands->images, bands->band_images, bands->image);
  bands->line_count = piece_text(kernel, bands->lines, bands->band_lines, bands->line);
  bands->row = bands->stage
                   ? bands->stage->row
                   : moved(kernel, "0", moved(kernel, bands->line, bands->image, bands->lines),
                           bands->width);
  bands->row_count = bands->band_images > 1
                         ? moved(kernel, "0", bands->image_count, bands->lines * bands->width)
                         : moved(kernel, "0", bands->line_count, bands->width);
}

void bands_close(Kernel *kernel, const Bands *bands, const Finish *finish) {
  if (finish && finish->has_rest)
    emit_epilogue(kernel, finish->done, bands->columns, bands->row, bands->row_count);
  if (bands->count > 1) LINE("}");
}
