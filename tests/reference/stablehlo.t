The code of docs/stablehlo.md, run as it stands, gives JAX's answer.

  $ . "$TESTDATA/golden/install/helpers.sh"
  $ doc_block stablehlo.md export.py > export.py
  $ echo 'print(*("%.5f" % p for p in scores(jax.numpy.array([[-1, 0, 0.5]]))[0]))' >> export.py
  $ "$JAX_PYTHON" export.py > expected
  $ eval "$(doc_block stablehlo.md compile)"
  $ cat > main.c <<EOF
  > #include <stdio.h>
  > #include "scores.h"
  > int main(void) {
  >   static char workspace[SCORES_WORKSPACE_BYTES + 1];
  >   float x[] = {-1, 0, 0.5F}, y[3];
  >   scores_run(workspace, x, y);
  >   printf("%.5f %.5f %.5f\n", y[0], y[1], y[2]);
  > }
  > EOF
  $ cc main.c scores.c -lm && ./a.out | diff - expected

JAX runs the text that tfprep writes of each artifact, and gets the answer that it recorded.

  $ cat > run.py <<EOF
  > import sys, jax, numpy as np
  > from jax.extend import backend
  > jax.config.update("jax_enable_x64", True)
  > cpu = backend.get_backend("cpu")
  > results = cpu.compile_and_load(sys.stdin.read(), cpu.devices()[:1]).execute([])
  > flat = np.concatenate([np.asarray(part).astype(np.float64).ravel() for part in results])
  > print(np.allclose(flat, np.load(sys.argv[1]), 1e-5, 1e-5))
  > EOF
  $ for name in network.1.13.0 numerics.1.13.0 rare.1.0.0; do
  >   tfprep hlo convert "$TESTDATA/stablehlo/$name.mlirbc" --to stablehlo |
  >     "$JAX_PYTHON" run.py "$TESTDATA/stablehlo/${name%%.*}.npy"
  > done
  True
  True
  True
