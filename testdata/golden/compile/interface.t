  $ . "$TESTDIR/helpers.sh"

A node's name stays text, whatever it holds, and identifiers never clash.

  $ cat > names.hlo <<'END'
  > HloModule names
  > ENTRY e {
  >   a = f32[] parameter(0), metadata={op_name="*/ int \n#error ??/\\"}
  >   b = f32[] parameter(1), metadata={op_name="class"}
  >   c = f32[] parameter(2), metadata={op_name="0/Discount"}
  >   d = f32[] parameter(3), metadata={op_name="0:discount"}
  >   e = f32[] parameter(4), metadata={op_name="workspace"}
  >   s = f32[] add(a, b), metadata={op_name="/* \"\303\251\\\n"}
  >   ROOT t = (f32[], (f32[], f32[])) tuple(s, (f32[], f32[]) tuple(c, e))
  > }
  > END
  $ tfprep hlo compile names.hlo -o names; sed -n '/^void names_run/,/;/p' names.h
  void names_run(void *workspace,
      const float *int_error,
      const float *class_array,
      const float *n0_discount,
      const float *n0_discount_2,
      const float *workspace_array,
      float *output_0,
      float *output_1_0,
      float *output_1_1);
  $ run names.c <<'END'
  > static char workspace[NAMES_WORKSPACE_BYTES];
  > float in[] = {1, 2, 3, 4, 5}, out[3];
  > names_run(workspace, in, in + 1, in + 2, in + 3, in + 4, out, out + 1, out + 2);
  > printf("%g %g %g\n%s\n", out[0], out[1], out[2], names_arguments[0].name);
  > END
  3 3 5
  */ int 
  #error ??/\

The header works from C++, and several models link into one program.

  $ layers | tfprep hlo compile -o first --self-test; layers | tfprep hlo compile -o second --self-test
  $ strict_cc -c first.c second.c names.c
  $ cat > both.cc <<'END'
  > #include "first.h"
  > #include "names.h"
  > #include "second.h"
  > static char workspace[FIRST_WORKSPACE_BYTES];
  > int main() { return first_self_test(workspace) + second_self_test(workspace) + names_results[3].rank; }
  > END
  $ c++ -Wall -Wextra -Wpedantic -Werror both.cc first.o second.o names.o -o both && ./both

It exports only its own names, has no mutable data, needs little of the C library, and on the plain
path little stack.

  $ strict_cc -O2 -DTFP_PATH=1 -fstack-usage -c first.c; nm -g --defined-only first.o | cut -d' ' -f2-
  R first_arguments
  T first_invoke
  R first_results
  T first_run
  T first_self_test
  $ nm first.o | grep -i ' [bd] '; nm -uj first.o | grep -vxE 'mem(cpy|set|cmp)|[a-z0-9]+f'
  [1]
  $ awk '{ total += $2 } END { print total < 4096 }' first.su
  1

The self-test fails on code that computes something else.

  $ sed 's/= (\(v[0-9]*\) \/ /= (\1 * /' first.c > wrong.c; cp first.h wrong.h
  $ run wrong.c <<< 'printf("%d\n", first_self_test(malloc(FIRST_WORKSPACE_BYTES)));'
  1

A variable that the fetches write is state, which starts at the checkpoint's value.

  $ tfprep compile module --signature step --feed 'x=[1,2]' -o step
  $ run step.c <<'END'
  > static char workspace[STEP_WORKSPACE_BYTES];
  > float x[] = {1, 1}, total;
  > step_state state;
  > for (int i = 0; i < 5; i++) {
  >   if (i % 3 == 0) step_reset(&state);
  >   step_run(workspace, &state, x, &total);
  >   printf("%g %d\n", total, (int)state.count[0]);
  > }
  > END
  10 6
  11 7
  12 8
  10 6
  11 7

So is the generator of random numbers.

  $ tfprep hlo compile -o dice <<'END'
  > HloModule dice
  > ENTRY e { ROOT r = f32[64] rng(f32[] constant(0), f32[] constant(1)), distribution=rng_uniform }
  > END
  $ run dice.c <<'END'
  > static char workspace[DICE_WORKSPACE_BYTES];
  > float drawn[4][64];
  > dice_state state;
  > for (int i = 0; i < 4; i++) {
  >   if (i != 1) dice_reset(&state);
  >   if (i == 3) state.generator[0] = 42;
  >   dice_run(workspace, &state, drawn[i]);
  >   puts(memcmp(drawn[0], drawn[i], sizeof *drawn) ? "other" : "same");
  > }
  > END
  same
  other
  same
  other

A dynamic result comes with its sizes.

  $ tfprep hlo compile -o cut <<'END'
  > HloModule cut
  > ENTRY e {
  >   x = s32[2,3] parameter(0)
  >   n = s32[] parameter(1)
  >   some = s32[2,<=3] set-dimension-size(x, n), dimensions={1}
  >   ROOT y = s32[2,<=3] negate(some)
  > }
  > END
  $ run cut.c <<'END'
  > static char workspace[CUT_WORKSPACE_BYTES];
  > int32_t x[] = {1, 2, 3, 4, 5, 6}, n = 2, y[6], sizes[2];
  > cut_run(workspace, x, &n, y, sizes);
  > printf("%dx%d: %d %d %d %d\n", sizes[0], sizes[1], y[0], y[1], y[3], y[4]);
  > END
  2x2: -1 -2 -4 -5

The sizes come after the generator, if the module draws too.

  $ tfprep hlo compile -o draw <<'END'
  > HloModule draw
  > ENTRY e {
  >   n = s32[] parameter(0)
  >   r = s32[3] rng(s32[] constant(7), s32[] constant(8)), distribution=rng_uniform
  >   some = s32[<=3] set-dimension-size(r, n), dimensions={0}
  >   ROOT t = (s32[<=3], s32[3]) tuple(some, r)
  > }
  > END
  $ run draw.c <<'END'
  > static char workspace[DRAW_WORKSPACE_BYTES];
  > int32_t n = 2, some[3], all[3], size;
  > uint64_t generator[] = {1, 0};
  > draw_invoke(workspace, (const void *[]){&n, generator}, (void *[]){some, all, generator, &size});
  > printf("%d: %d %d, %d %d\n", size, some[0], some[1], all[2], generator[1] > 0);
  > END
  2: 7 7, 7 1

A row's sum is taken once, in the loop over the rows, even if other work has rows of another length.

  $ tfprep hlo compile -o rows --self-test <<'END'
  > HloModule rows
  > sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }
  > ENTRY e {
  >   x = f32[30,29] parameter(0)
  >   bias = f32[30] parameter(1)
  >   total = f32[30] reduce(x, f32[] constant(0)), dimensions={1}, to_apply=sum
  >   totals = f32[30,29] broadcast(total), dimensions={0}
  >   centred = f32[30,29] subtract(x, totals)
  >   biases = f32[29,30] broadcast(bias), dimensions={1}
  >   ROOT y = f32[29,30] subtract(biases, f32[29,30] reshape(centred))
  > }
  > END
  $ grep -oE '^ *vec_f32 total' rows.c
      vec_f32 total
  $ run rows.c <<< 'printf("%d\n", rows_self_test(malloc(ROWS_WORKSPACE_BYTES)));'
  0

Threads change no bit.

  $ layers | tfprep hlo compile -o split --threads 3; grep -c '^ *TFP_PARALLEL_FOR(3)' split.c
  1
  $ cat > body <<'END'
  > static float x[SPLIT_X_COUNT], w[SPLIT_W_COUNT], y[SPLIT_OUTPUT_COUNT];
  > for (int i = 0; i < SPLIT_X_COUNT; i++) x[i] = w[i % SPLIT_W_COUNT] = (float)(i * 37 % 101) / 300;
  > split_run(malloc(SPLIT_WORKSPACE_BYTES), x, w, y);
  > fwrite(y, 1, sizeof y, stdout);
  > END
  $ run split.c < body > serial; run split.c -fopenmp < body | cmp - serial
  $ layers | tfprep hlo compile -o split; run split.c < body | cmp - serial; wc -c < serial
  106372

A profile names the nodes.

  $ demo -o timed --profile
  $ run timed.c <<'END' | awk 'NR > 2 { print $2, $NF }' | sort -u
  > static char workspace[TIMED_WORKSPACE_BYTES];
  > float x[TIMED_X_COUNT] = {0}, scores[TIMED_DENSE_SOFTMAX_COUNT];
  > for (int i = 0; i < 7; i++) timed_run(workspace, x, scores);
  > timed_profile_report(stdout);
  > END
  7 dense/MatMul
  7 dense/Softmax
