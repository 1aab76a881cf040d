  $ . "$TESTDATA/golden/faults/helpers.sh"
  $ ulimit -c 0

A signal leaves the old files and nothing else, and shows in the status.

  $ reset; outputs 20 > many.hlo; mkfifo out/r.19.npy; echo old > out/r.12.npy
  $ for signal in HUP INT QUIT TERM; do
  >   FIFO=out/r.19.npy start hlo run many.hlo -o out/r; kill -$signal $!; finish
  > done 2> /dev/null; listing
  status 129
  status 130
  status 131
  status 143
  out/a: old
  out/b: old
  out/r.12.npy: old
  out/r.19.npy

A signal that is ignored from the start stays so.

  $ (trap '' HUP; exec tfprep hlo run many.hlo -o out/r) & exec 3< out/r.19.npy; kill -HUP $!; finish
  status 0

A closed pipe ends a stage quietly, also when the caller ignores SIGPIPE, and no file is written.

  $ reset; tfprep feed large.pb -c config.pbtxt --config-out out/a | true; echo "${PIPESTATUS[0]}"
  141
  $ (trap '' PIPE; tfprep feed large.pb -c config.pbtxt --config-out out/a | true; echo "${PIPESTATUS[0]}")
  141
  $ listing
  out/a: old
  out/b: old

An input that is cut while it is mapped is an error: before it is read, within its last page, and
while it is being copied to the output.

  $ cut_to() {
  >   cp large.pb shrinking.pb
  >   tfprep feed -c config.pbtxt --op-defs fifo -o out/a "${@:2}" < shrinking.pb &
  >   { truncate -s "$1" shrinking.pb; echo 'op { name: "Custom" }'; } > fifo
  >   wait $!
  > }
  $ cut_to 0 shrinking.pb
  shrinking.pb: error: it was cut or changed while it was being read
  [3]
  $ cut_to 0 - --diagnostics json
  {"severity": "error", "file": "<stdin>", "message": "it was cut or changed while it was being read", "hints": []}
  [3]
  $ cut_to -1 shrinking.pb 2> log; echo $?; tail -1 log
  3
  shrinking.pb: error: it was cut or changed while it was being read
  $ cp large.pb shrinking.pb; start feed shrinking.pb -c config.pbtxt -o fifo --config-out out/a
  > truncate -s 0 shrinking.pb; finish
  shrinking.pb: error: it was cut or changed while it was being read
  status 3
  $ listing
  out/a: old
  out/b: old

To put another file in its place does no harm.

  $ cp large.pb moved.pb; start feed moved.pb -c config.pbtxt -o fifo; mv graph.pbtxt moved.pb; finish
  status 0
