// The passes around products: what is folded into them, and which are joined.
#include "tests/support/rewriting.h"

// `to` is `from` normalised along an axis of `size` elements.
#define NORMALIZED(to, from, dims, size, axis)                                                     \
  "m = f32[" #size "] constant({...})  s = f32[" #size "] constant({...})\n"                       \
  "mb = f32[" dims "] broadcast(m), dimensions={" #axis "}\n"                                      \
  "sb = f32[" dims "] broadcast(s), dimensions={" #axis "}\n"                                      \
  "n1 = subtract(" #from ", mb)  n2 = multiply(n1, sb)  " #to " = add(n2, sb)\n"
#define IMAGE "x = f32[1,5,5,4] parameter(0)\n"
#define ROWS "x = f32[3,4] parameter(0)\n"
#define LABELS ", dim_labels=b01f_01io->b01f"
#define MATMUL ", lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"
#define SIMPLIFIES(...) CHECK_REWRITES(*state, hlo_simplifying_passes(), __VA_ARGS__)
#define SHAPES(...) CHECK_REWRITES(*state, hlo_back_end_passes(), __VA_ARGS__)

static void folds_what_follows_a_product(void **state) {
  SIMPLIFIES(
      {IMAGE "w = f32[3,3,4,6] constant({...})  p = convolution(x, w), window={size=3x3 "
             "pad=1_1x1_1}" LABELS "\n" NORMALIZED(y, p, "1,5,5,6", 6, 3),
       "add(convolution(x,c),broadcast(c))"},
      {IMAGE
       "w = f32[3,3,8,1] constant({...})  p = convolution(x, w), window={size=3x3},\n"
       "dim_labels=b01f_01oi->bf01, feature_group_count=4\n" NORMALIZED(y, p, "1,8,3,3", 8, 1),
       "add(convolution(x,c),broadcast(c))"},
      {ROWS "w = f32[4,6] constant({...})  p = dot(x, w)" MATMUL
            "r = f32[3,2,3] reshape(p)\n" NORMALIZED(y, r, "3,2,3", 3, 2),
       "reshape(add(dot(x,c),broadcast(c)))"},
      {ROWS "w = f32[6,3] constant({...})  p = dot(w, x)" MATMUL NORMALIZED(y, p, "6,4", 6, 0),
       "add(dot(c,x),broadcast(c))"},
      {ROWS "w = f32[4,6] constant({...})  p = dot(x, w)" MATMUL NORMALIZED(y, p, "3,6", 3, 0),
       "add(multiply(dot(x,c),broadcast(c)),broadcast(c))"},
      {ROWS "w = f32[4,6] constant({...})  p = dot(x, w)" MATMUL NORMALIZED(y, p, "3,6", 6, 1),
       "* multiply=1", true},
      {ROWS "w = f32[4,6] constant({...})  p = dot(x, w)" MATMUL NORMALIZED(y, p, "3,6", 6,
                                                                            1) "t = tuple(p, y)",
       "* dot=1 multiply=1"},
      {ROWS "w = f32[4,6] constant({...})  p = dot(x, w)" MATMUL "k = f32[6] constant({...})\n"
            "y = batch-norm-inference(p, k, k, k, k), epsilon=0.01, feature_index=1",
       "add(dot(x,c),broadcast(c))"},
      {"x = f64[3,4] parameter(0)  w = f64[4,6] constant({...})  p = dot(x, w)" MATMUL
       "k = f64[] constant(3)  b = f64[3,6] broadcast(k), dimensions={}  y = divide(p, b)",
       "dot(x,c)"});
}

static void folds_what_precedes_a_product(void **state) {
  SIMPLIFIES(
      {ROWS NORMALIZED(y, x, "3,4", 4, 1) "w = f32[4,6] constant({...})  p = dot(y, w)" MATMUL,
       "add(dot(x,c),broadcast(c))"},
      {IMAGE NORMALIZED(y, x, "1,5,5,4", 4,
                        3) "f = f32[1,100] reshape(y)\n"
                           "w = f32[100,6] constant({...})  p = dot(f, w)" MATMUL,
       "add(dot(reshape(x),c),c)"},
      {IMAGE NORMALIZED(y, x, "1,5,5,4", 4,
                        3) "w = f32[3,3,2,6] constant({...})\n"
                           "p = convolution(y, w), window={size=3x3}, feature_group_count=2" LABELS,
       "add(convolution(x,c),broadcast(c))"},
      // Padding is not shifted.
      {IMAGE NORMALIZED(y, x, "1,5,5,4", 4,
                        3) "w = f32[3,3,4,6] constant({...})\n"
                           "p = convolution(y, w), window={size=3x3 pad=1_1x1_1}" LABELS,
       "convolution(add(multiply(x,broadcast(c)),broadcast(c)),c)"},
      {ROWS "k = f32[] constant(-1e6)  b = f32[3,4] broadcast(k), dimensions={}  y = add(x, b)\n"
            "w = f32[4,6] constant({...})  p = dot(y, w)" MATMUL,
       NULL});
}

#define POOLED_RELU(edges, pooled)                                                                 \
  ROWS "z = f32[] constant(0)  zb = f32[3,4] broadcast(z), dimensions={}  r = maximum(x, zb)\n"    \
       "q = pad(r, z), padding=" edges                                                             \
       "  low = f32[] constant(-9)  nan = compare(q, q), direction=NE\n"                           \
       "lb = f32[5,6] broadcast(low), dimensions={}  f = select(nan, lb, q)\n"                     \
       "p = reduce-window(" #pooled ", low), window={size=2x2}, to_apply=max_f32"

static void pools_a_relu_without_its_pad(void **state) {
  SIMPLIFIES({POOLED_RELU("1_1x1_1", q), "reduce-window(maximum(x,c),c)", true},
             {POOLED_RELU("1_1x1_1", f), "* pad=0 select=1"},
             {POOLED_RELU("1_1x1_1", f), NULL, true}, {POOLED_RELU("2_0x1_1", q), NULL});
}

static void takes_in_pads_and_transposes(void **state) {
  SIMPLIFIES(
      {IMAGE "z = f32[] constant(0)  q = pad(x, z), padding=0_0x0_1x2_1x0_0  w = f32[3,3,4,6] "
             "parameter(1)\n"
             "p = convolution(q, w), window={size=3x3 stride=2x2 pad=1_0x0_0}" LABELS,
       "convolution(x,w)"},
      {IMAGE "z = f32[] constant(1)  q = pad(x, z), padding=0_0x0_1x2_1x0_0  w = f32[3,3,4,6] "
             "parameter(1)\n"
             "p = convolution(q, w), window={size=3x3}" LABELS,
       NULL},
      {ROWS "z = f32[] constant(-inf)  q = pad(x, z), padding=1_1x0_2\n"
            "r = reduce-window(q, z), window={size=2x2}, to_apply=max_f32",
       "reduce-window(x,c)", true},
      {ROWS "z = f32[] constant(-inf)  k = f32[] constant(0)  q = pad(x, k), padding=1_1x0_2\n"
            "r = reduce-window(q, z), window={size=2x2}, to_apply=max_f32",
       NULL},
      {ROWS "y = f32[6,3] parameter(1)  a = f32[4,3] transpose(x), dimensions={1,0}\n"
            "b = f32[3,6] transpose(y), dimensions={1,0}  p = dot(a, b)" MATMUL,
       "dot(x,y)", true},
      {ROWS "w = f32[6,3] constant({...})  p = dot(w, x)" MATMUL
            "t = f32[4,6] transpose(p), dimensions={1,0}",
       "dot(x,c)", true},
      {"x = f32[2,3,4] parameter(0)  r = f32[6,4] reshape(x)  w = f32[4,5] parameter(1)\n"
       "p = dot(r, w)" MATMUL "y = f32[2,3,5] reshape(p)",
       "dot(x,w)", true},
      {IMAGE "t = f32[1,4,5,5] transpose(x), dimensions={0,3,1,2}  w = f32[2,2,4,6] parameter(1)\n"
             "p = convolution(t, w), window={size=2x2}, dim_labels=bf01_01io->bf01\n"
             "y = f32[1,4,4,6] transpose(p), dimensions={0,2,3,1}",
       "convolution(x,w)", true});
}

#define STEP(t, next)                                                                              \
  "cut" #t " = f32[2,1,4] slice(x), slice={[0:2],[" #t ":" #next "],[0:4]}\n"                      \
  "r" #t " = f32[2,4] reshape(cut" #t ")\n"
#define CELL(t, next)                                                                              \
  STEP(t, next)                                                                                    \
  "j" #t " = concatenate(h" #t ", r" #t "), dimensions={1}\n"                                      \
  "p" #t " = dot(j" #t ", w)" MATMUL "h" #next " = tanh(p" #t ")\n"
#define SEQUENCE "x = f32[2,3,4] parameter(0)  h0 = f32[2,5] parameter(1)\n"

static void joins_products(void **state) {
  SHAPES({ROWS
          "u = f32[4,2] constant({...})  v = f32[4,3] constant({...})  k = f32[3] constant({...})\n"
          "a = dot(x, u)" MATMUL "b = dot(x, v)" MATMUL
          "kb = f32[3,3] broadcast(k), dimensions={1}\n"
          "s = add(b, kb)  t = tuple(a, s)",
          "tuple(slice(add(dot(x,c),broadcast(c))),slice(add(dot(x,c),broadcast(c))))", true},
         {SEQUENCE "w = f32[4,5] constant({...})\n" STEP(0, 1) STEP(1, 2)
              STEP(2, 3) "a = dot(r0, w)" MATMUL "b = dot(r1, w)" MATMUL "c = dot(r2, w)" MATMUL
                         "t = tuple(c, a, b)",
          "* dot=1", true},
         {SEQUENCE "w = f32[9,5] constant({...})\n" CELL(0, 1) CELL(1, 2) CELL(2, 3),
          "* dot=4 concatenate=0 constant=2"},
         {SEQUENCE "w = f32[9,5] constant({...})\n" CELL(0, 1) CELL(1, 2) CELL(2, 3), NULL, true});
}

#define LOOKUP(i, length)                                                                          \
  "n" #i " = s32[2] parameter(" #i ")  t" #i " = f32[" #length "] constant({...})\n"               \
  "g" #i " = gather(t" #i ", n" #i "), offset_dims={}, collapsed_slice_dims={0},\n"                \
  "start_index_map={0}, index_vector_dim=1, slice_sizes={1}\n"                                     \
  "e" #i " = exponential(g" #i ")  a" #i " = f32[2,1] reshape(e" #i ")  b" #i " = sqrt(a" #i ")\n"
#define LOOKUPS LOOKUP(0, 5) LOOKUP(1, 9) LOOKUP(2, 3) LOOKUP(3, 7)
#define BUCKET(i, next)                                                                            \
  "cut" #i " = f32[1] slice(x), slice={[" #i ":" #next "]}  t" #i " = f32[1,7] constant({...})\n"  \
  "w" #i " = f32[1,7] broadcast(cut" #i "), dimensions={0}\n"                                      \
  "p" #i " = compare(w" #i ", t" #i "), direction=GE  c" #i " = f32[1,7] convert(p" #i ")\n"       \
  "r" #i " = reduce(c" #i ", z), dimensions={1}, to_apply=add_f32\n"

static void makes_like_chains_one(void **state) {
  SHAPES({LOOKUPS "j = concatenate(a0, b0, a1, b1, a2, b2, a3, b3), dimensions={1}",
          "* gather=1 exponential=1 sqrt=1 slice=0", true},
         {LOOKUPS
          "y = f32[2,3] parameter(4)  j = concatenate(b2, y, b0, b1, y, b3), dimensions={1}",
          "* gather=1 exponential=1 sqrt=1", true},
         {LOOKUPS "j = concatenate(b0, b1, b2, b3), dimensions={1}  t = tuple(j, e1)", "* gather=4",
          true},
         {"x = f32[4] parameter(0)  z = f32[] constant(0)\n" BUCKET(0, 1) BUCKET(1, 2) BUCKET(2, 3)
              BUCKET(3, 4) "j = concatenate(r0, r1, r2, r3), dimensions={0}",
          "* compare=1 reduce=1 slice=0 concatenate=0", true});
}

#define BLOCK(window)                                                                              \
  IMAGE "u = f32[3,3,4,4] constant({...})  v = f32[1,1,4,4] constant({...})\n"                     \
        "p = convolution(x, u), window={size=3x3 pad=1_1x1_1}" LABELS "  a = tanh(p)\n"            \
        "q = convolution(a, v), window={size=1x1}" LABELS "  b = add(q, x)\n"                      \
        "r = convolution(b, v), window={" window "}" LABELS "\n"

static void moves_strides_up(void **state) {
  SHAPES({BLOCK("size=1x1 stride=2x3"),
          "convolution(add(convolution(tanh(convolution(x,c)),c),slice(x)),c)", true},
         {BLOCK("size=1x1 stride=2x2") "t = tuple(r, b)", "* slice=0", true},
         {BLOCK("size=1x1 stride=2x2 pad=1_0x0_0"), "* slice=0", true});
}

int main(void) {
  return RUN_TESTS(TEST(folds_what_follows_a_product), TEST(folds_what_precedes_a_product),
                   TEST(takes_in_pads_and_transposes), TEST(pools_a_relu_without_its_pad),
                   TEST(joins_products), TEST(makes_like_chains_one), TEST(moves_strides_up));
}
