  $ . "$TESTDIR/helpers.sh"
  $ rows() { tfprep compile graph.pbtxt --feed 'x=f32[-1,4]' --fetch dense/Softmax "$@"; }

Any number of rows gives what each gives alone. Each array ends at a page that cannot be touched,
and so does the workspace.

  $ cat > each.c <<'END'
  > #define _DEFAULT_SOURCE
  > #include <math.h>
  > #include <stdio.h>
  > #include <sys/mman.h>
  > #include <unistd.h>
  > #include "m.h"
  > #include "one.h"
  > static void *fenced(size_t bytes) {
  >   size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (bytes / page + 1) * page;
  >   char *start = mmap(0, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  >   mprotect(start + room, page, PROT_NONE);
  >   return start + room - bytes;
  > }
  > int main(void) {
  >   static char own[ONE_WORKSPACE_BYTES];
  >   void *workspace = fenced(M_WORKSPACE_BYTES);
  > #ifdef EXTERN
  >   void *file = mmap(0, M_WEIGHTS_BYTES, PROT_READ, MAP_PRIVATE, fileno(fopen("m.weights", "rb")), 0);
  >   if (m_run_batch(workspace, own, 1, 0, 0) != -1) return 1;
  > #define workspace workspace, file
  > #endif
  >   int right = 0;
  >   for (size_t rows = 0; rows <= 20; rows++) {
  >     float *x = fenced(rows * M_X_PER_ROW * 4), *y = fenced(rows * M_DENSE_SOFTMAX_PER_ROW * 4), alone[3];
  >     for (size_t i = 0; i < rows * 4; i++) x[i] = sinf((float)(i + rows));
  >     m_run_batch(workspace, rows, x, y);
  >     for (size_t row = 0; row < rows; row++) {
  >       one_run(own, x + 4 * row, alone);
  >       for (int i = 0; i < 3; i++) right += fabsf(alone[i] - y[3 * row + i]) < 1e-6f;
  >     }
  >   }
  >   printf("%d of 630, first size %d, self-test %d\n", right, M_X_DIM0, m_self_test(workspace));
  > }
  > END
  $ rows --batch 1 -o one; strict_cc -DTFP_PATH=TFP_PLAIN -c one.c
  $ each() { strict_cc -DTFP_PATH=TFP_PLAIN each.c m.c one.o -o each -lm "$@" && ./each; }
  $ rows --batch 1,8 --self-test -o m; each
  630 of 630, first size 1, self-test 0
  $ rows --batch 5,3,8 --self-test --weights file --threads 2 -o m; each -UTFP_PATH -fopenmp
  630 of 630, first size 5, self-test 0
  $ rows --batch 4,2 --self-test --weights extern -o m; each -DEXTERN
  630 of 630, first size 4, self-test 0
  $ grep -B2 '^int m_run_batch' m.h
  // For any number of rows, where the functions above take 4. It works in batches of 4, 2.
  // An array with a _PER_ROW macro has that many elements for each row. Any other is passed whole.
  int m_run_batch(void *workspace, const void *weights_file, size_t rows, const float *x, float *dense_softmax);

The graph and the Config may come from a pipe.

  $ rows --batch 1,8 -o m; mkdir piped
  $ cat graph.pbtxt | tfprep compile --feed 'x=f32[-1,4]' --fetch dense/Softmax --batch 1,8 -o piped/m; cmp m.c piped/m.c
  $ tfprep compile graph.pbtxt -c <(sed 's/size: 2/size: -1/' config.pbtxt) --batch 1,8 -o piped/m; cmp m.c piped/m.c

Small graphs, in which `x` has rows and `shared` has none.

  $ node() { local inputs=; for input in $3; do inputs+=" input: '$input'"; done; echo "node { name: '$1' op: '$2'$inputs attr { key: '${5:-T}' value { type: ${6:-DT_FLOAT} } } $4 }"; }
  $ constant() { node "$1" Const '' "attr { key: 'value' value { tensor { dtype: $2 $3 } } }" dtype "$2"; }
  $ {
  >   node x Placeholder '' '' dtype; node shared Placeholder '' '' dtype
  >   constant first DT_INT32 'int_val: 0'; constant swap DT_INT32 'tensor_shape { dim { size: 2 } } int_val: [1, 0]'
  >   node scaled Mul 'x shared'; node squares Square shared
  >   node mean Mean 'x first'; node centred Sub 'x mean'; node running Cumsum 'x first'; node columns Transpose 'x swap'
  >   node size Size x; node count Cast size "attr { key: 'DstT' value { type: DT_FLOAT } }" SrcT DT_INT32; node share RealDiv 'x count'
  >   node shape Shape x; node noise RandomUniform shape "attr { key: 'dtype' value { type: DT_FLOAT } }" T DT_INT32
  >   constant w DT_FLOAT "tensor_shape { dim { size: 256 } dim { size: 256 } } float_val: [$(seq -s, 65536)]"
  >   node after MatMul 'x w'; node before MatMul 'w x' "attr { key: 'transpose_b' value { b: true } }"; node back Transpose 'before swap'
  > } > small.pbtxt
  $ small() { tfprep compile small.pbtxt --feed 'x=f32[-1,2]' --batch 2,4 -o s "$@"; }

An array with no rows is passed whole.

  $ small --feed 'shared=f32[2]' --fetch scaled --fetch squares; run -DTFP_PATH=TFP_PLAIN s.c <<'END'
  > static char workspace[S_WORKSPACE_BYTES];
  > float x[] = {1, 2, 3, 4, 5, 6}, shared[] = {10, -1}, scaled[6], squares[2];
  > s_run_batch(workspace, 3, x, shared, scaled, squares);
  > printf("%g %g %g %g, %g %g\n", scaled[0], scaled[3], scaled[4], scaled[5], squares[0], squares[1]);
  > END
  10 -4 50 -6, 100 1

Each row has bins of its own, as in Keras's multi_hot.

  $ {
  >   node ids Cast x "attr { key: 'DstT' value { type: DT_INT32 } }" SrcT
  >   constant three DT_INT32 'int_val: 3'; constant none DT_FLOAT 'tensor_shape { dim { size: 0 } }'
  >   node bins DenseBincount 'ids three none' "attr { key: 'Tidx' value { type: DT_INT32 } }"
  > } >> small.pbtxt
  $ small --fetch bins; run -DTFP_PATH=TFP_PLAIN s.c <<'END'
  > static char workspace[S_WORKSPACE_BYTES];
  > float x[] = {0, 2, 1, 1, 3, 2}, bins[9];
  > s_run_batch(workspace, 3, x, bins);
  > for (int i = 0; i < 9; i++) printf("%g%c", bins[i], i % 3 < 2 ? ' ' : '\n');
  > END
  1 0 1
  0 2 0
  0 0 1

Lists of many arrays are kept in the workspace, not on the stack.

  $ small --feed 'shared=f32[2]' $(yes -- '--fetch scaled' | head -200) --self-test
  $ run -DTFP_PATH=TFP_PLAIN -O1 -fstack-usage s.c <<< 'static char w[S_WORKSPACE_BYTES]; printf("%d\n", s_self_test(w));'
  0
  $ grep -hE ':(s_run|run_rows|test_rows)\s' *.su | awk '$2 < 1024' | wc -l
  3

The weights are there once, on whichever side of a product they stand.

  $ for fetch in after back; do
  >   tfprep compile small.pbtxt --feed 'x=f32[-1,256]' --fetch $fetch --batch 1,8,64 --weights file -o w
  >   echo $(($(wc -c < w.weights) / 65536))
  > done
  4
  4

What is refused.

  $ refused() { "$@" 2>&1 | sed -n 's/^.*error: //p'; }
  $ for fetch in centred mean running columns share noise; do refused small --fetch $fetch; done
  node "mean" (Mean) lets one row of the batch affect another
  node "mean" (Mean) lets one row of the batch affect another
  node "running" (Cumsum) lets one row of the batch affect another
  fetch "columns:0" is f32[2,2] for a batch of 2 and f32[2,4] for 4, so its first axis is not the rows
  node "count" (Cast) does not compute the same in a batch of 2 as in one of 4
  node "noise" (RandomUniform) has state of its own, which one row would change for the next
  $ rm s.c; small --fetch centred 2>&1 | cut -c1-90; test ! -e s.c
  small.pbtxt:7:14: error: node "mean" (Mean) lets one row of the batch affect another
      7 | node { name: 'mean' op: 'Mean' input: 'x' input: 'first' attr { key: 'T' 
        |              ^
    hint: with one size for --batch, the model is compiled as it is

A variable may be read, but not written.

  $ {
  >   node v VarHandleOp '' "attr { key: 'shape' value { shape { dim { size: 2 } } } }" dtype
  >   node value ReadVariableOp v '' dtype; node biased Add 'x value'
  >   node write AssignAddVariableOp 'v value' '' dtype; node counted Identity 'x ^write'
  > } >> small.pbtxt
  $ echo 'variable { node_name: "v" shape { dim { size: 2 } } type: DT_FLOAT }' > variable.pbtxt
  $ small -c variable.pbtxt --fetch biased; run -DTFP_PATH=TFP_PLAIN s.c <<'END'
  > static char workspace[S_WORKSPACE_BYTES];
  > s_state state = {{10, 20}};
  > float x[] = {1, 2, 3, 4, 5, 6}, y[6];
  > s_run_batch(workspace, 3, &state, x, y);
  > printf("%g %g %g, %g\n", y[0], y[3], y[5], state.v[1]);
  > END
  11 24 26, 20
  $ refused small -c variable.pbtxt --fetch counted
  variable "v" is written, so one row would affect the rows after it

Lists of sizes.

  $ refused demo --batch 1,8 -o s
  --batch has several sizes, but no feed's leading dimension is unknown
  $ for list in 1, 1,,2 0,1 2,2 "$(seq -s, 17)"; do refused rows --batch $list -o s; done
  --batch takes a whole number from 1 up, not "1,"
  --batch takes a whole number from 1 up, not "1,,2"
  --batch takes a whole number from 1 up, not "0,1"
  --batch takes up to 16 different sizes, not "2,2"
  --batch takes up to 16 different sizes, not "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17"
  $ for command in lower prepare freeze inspect; do refused tfprep $command graph.pbtxt --batch 1,8; done | uniq
  --batch takes one size here: only compile takes a list
