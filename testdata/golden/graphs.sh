# shellcheck shell=bash
# Shorthands that golden cases source: the demo's files, and brief ways to write and show graphs.

cp "$TESTDATA/demo/graph.pbtxt" "$TESTDATA/demo/config.pbtxt" .

# node NAME OP DEVICE [INPUT...] writes a float node. A DEVICE that is a number is that core.
node() {
  local name=$1 op=$2 device=$3 key=T
  shift 3
  [[ $device =~ ^[0-9]+$ ]] && device=/device:TPU_REPLICATED_CORE:$device
  [[ $op == Placeholder ]] && key=dtype
  printf 'node { name: "%s" op: "%s" device: "%s" ' "$name" "$op" "$device"
  for input; do printf 'input: "%s" ' "$input"; done
  printf 'attr { key: "%s" value { type: DT_FLOAT } } %s }\n' "$key" "${ATTRS-}"
}

# Shows the graph on standard input as a line a node: its name, op, inputs and device.
outline() {
  tfprep convert --to pbtxt | awk '
    /^node \{/ { line = "" ; inside = 1 }
    inside && /^  (name|op|input|device): / { gsub(/"/, ""); line = line " " $2 }
    inside && /^\}/ { print substr(line, 2); inside = 0 }' | sed 's|/device:TPU_REPLICATED_CORE:|core |; s/ *$//'
}
