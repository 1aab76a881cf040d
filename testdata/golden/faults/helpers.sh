# shellcheck shell=bash
# Shorthands for the cases about faults. A FIFO stops a command at a known point, with no sleeping.

# shellcheck source=testdata/golden/graphs.sh
. "$TESTDATA/golden/graphs.sh"

# The demo graph, large enough to be mapped and to fill a pipe.
{
  cat graph.pbtxt
  printf 'node { name: "padding" op: "NoOp" device: "%02000000d" }\n' 0
} | tfprep convert -o large.pb
mkfifo fifo

# Makes out/ hold two old files, a and b.
reset() { rm -rf out && mkdir out && echo old > out/a && echo old > out/b; }

# Shows all that is in out/, each file with its first word.
listing() {
  find out -mindepth 1 | sort | while read -r path; do
    if [[ -f $path ]]; then echo "$path: $(awk '{ print $1; exit }' "$path")"; else echo "$path"; fi
  done
}

# Starts tfprep with each signal at its default, and returns once it has opened the FIFO to write.
# By then it has written its files and not yet moved them into place.
start() {
  env --default-signal tfprep "$@" &
  exec 3< "${FIFO-fifo}"
}

# Drains the FIFO, and shows how that command ended.
finish() {
  cat <&3 > /dev/null
  exec 3<&-
  wait $! 2> /dev/null
  echo "status $?"
}

# outputs COUNT writes a module with that many results, the last of them 4 MB.
outputs() {
  echo 'ENTRY e { one = f32[] constant(1) many = f32[1000000] broadcast(one), dimensions={}'
  echo "ROOT all = tuple($(yes 'one,' | head -n $(($1 - 1))) many) }"
}
