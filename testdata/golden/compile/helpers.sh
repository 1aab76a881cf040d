# shellcheck shell=bash
# Shorthands for the cases about generated code.

cp "$TESTDATA"/demo/* .
cp -r "$TESTDATA/saved/module" .

demo() { tfprep compile graph.pbtxt -c config.pbtxt "$@"; }
strict_cc() { cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$@"; }

# run SOURCE... builds the body of a main, on standard input, with these models, and runs it.
run() {
  {
    printf '#include <%s.h>\n' stdio stdlib string
    for source; do [[ $source == *.c ]] && printf '#include "%s.h"\n' "${source%.c}"; done
    printf 'int main(void) {\n%s\nreturn 0;\n}\n' "$(cat)"
  } > caller.c
  strict_cc caller.c "$@" -o caller -lm && ./caller
}

# Writes a module with enough work for vectors, packed products and threads.
layers() {
  cat <<'END'
HloModule layers
sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }
ENTRY e {
  x = f32[203,67] parameter(0)
  w = f32[67,131] parameter(1)
  d = f32[203,131] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  t = f32[203,131] tanh(d)
  e = f32[203,131] exponential(t)
  zero = f32[] constant(0)
  total = f32[203] reduce(e, zero), dimensions={1}, to_apply=sum
  totals = f32[203,131] broadcast(total), dimensions={0}
  ROOT y = f32[203,131] divide(e, totals)
}
END
}
