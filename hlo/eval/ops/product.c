// The matrix product: a plain loop for every type, and register tiles for the bulk of an f32 one.
#include "hlo/eval/ops/product.h"

#include "hlo/eval/elementwise/arithmetic.h"

ElementType accumulator_type(ElementType result, ElementType lhs, ElementType rhs) {
  if (type_is(result, KIND_COMPLEX)) return TYPE_C128;
  if (result == TYPE_F64 || lhs == TYPE_F64 || rhs == TYPE_F64) return TYPE_F64;
  bool is_real =
      type_is(result, KIND_FLOAT) || type_is(lhs, KIND_FLOAT) || type_is(rhs, KIND_FLOAT);
  return is_real ? TYPE_F32 : TYPE_U64;
}

#define TIMES(a, b) ((a) * (b))

// Adds to the rows and columns from the given ones on.
#define DEFINE_PLAIN_PRODUCT(name, Number, times)                                                  \
  static void name(const Product *p, size_t first_row, size_t first_column) {                      \
    typedef Number Element;                                                                        \
    for (size_t i = first_row; i < p->rows; i++) {                                                 \
      const Element *a = (const Element *)p->a + p->a_rows[i] * p->a_stride;                       \
      Element *restrict c = (Element *)p->c + p->c_rows[i] * p->c_stride;                          \
      for (size_t k = 0; k < p->depth; k++) {                                                      \
        const Element *b = (const Element *)p->b + k * p->b_stride;                                \
        for (size_t j = first_column; j < p->columns; j++) c[j] += times(a[k], b[j]);              \
      }                                                                                            \
    }                                                                                              \
  }

DEFINE_PLAIN_PRODUCT(add_floats, float, TIMES)
DEFINE_PLAIN_PRODUCT(add_doubles, double, TIMES)
DEFINE_PLAIN_PRODUCT(add_integers, uint64_t, TIMES)
DEFINE_PLAIN_PRODUCT(add_complexes, Complex, complex_multiply)

// Four rows of two vectors fill half of the registers of the smallest vector unit.
enum { TILE_ROWS = 4, TILE_COLUMNS = 8, PANEL_DEPTH = 256 };

typedef float Quad __attribute__((vector_size(4 * sizeof(float))));

// A strip of `b`, copied out so that it stays in the nearest cache while all the rows pass.
typedef struct {
  Quad rows[PANEL_DEPTH][2];
  size_t first, depth, column;
} Panel;

static void add_tile(const Product *p, const Panel *panel, size_t row) {
  const float *a[TILE_ROWS];
  float *c[TILE_ROWS];
  Quad left[TILE_ROWS], right[TILE_ROWS];
  for (size_t i = 0; i < TILE_ROWS; i++) {
    a[i] = (const float *)p->a + p->a_rows[row + i] * p->a_stride + panel->first;
    c[i] = (float *)p->c + p->c_rows[row + i] * p->c_stride + panel->column;
    memcpy(&left[i], c[i], sizeof(Quad));
    memcpy(&right[i], c[i] + 4, sizeof(Quad));
  }
  for (size_t k = 0; k < panel->depth; k++) {
    for (size_t i = 0; i < TILE_ROWS; i++) {
      left[i] += a[i][k] * panel->rows[k][0];
      right[i] += a[i][k] * panel->rows[k][1];
    }
  }
  for (size_t i = 0; i < TILE_ROWS; i++) {
    memcpy(c[i], &left[i], sizeof(Quad));
    memcpy(c[i] + 4, &right[i], sizeof(Quad));
  }
}

static void add_tiles(const Product *p, size_t rows, size_t columns) {
  Panel panel;
  for (panel.first = 0; panel.first < p->depth; panel.first += PANEL_DEPTH) {
    panel.depth = p->depth - panel.first < PANEL_DEPTH ? p->depth - panel.first : PANEL_DEPTH;
    for (panel.column = 0; panel.column < columns; panel.column += TILE_COLUMNS) {
      const float *b = (const float *)p->b + panel.first * p->b_stride + panel.column;
      for (size_t k = 0; k < panel.depth; k++)
        memcpy(panel.rows[k], b + k * p->b_stride, sizeof panel.rows[k]);
      for (size_t row = 0; row < rows; row += TILE_ROWS) add_tile(p, &panel, row);
    }
  }
}

static void add_floats_tiled(const Product *p) {
  size_t rows = p->rows - p->rows % TILE_ROWS, columns = p->columns - p->columns % TILE_COLUMNS;
  Product top = *p;
  top.rows = rows;
  if (rows) add_tiles(p, rows, columns);
  if (columns < p->columns) add_floats(&top, 0, columns);
  add_floats(p, rows, 0);
}

void product_add(const Product *product) {
  if (product->type == TYPE_F32) add_floats_tiled(product);
  else if (product->type == TYPE_F64) add_doubles(product, 0, 0);
  else if (product->type == TYPE_U64) add_integers(product, 0, 0);
  else add_complexes(product, 0, 0);
}
