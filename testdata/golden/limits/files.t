  $ . "$TESTDATA/golden/graphs.sh"

An input past 2 GiB is refused by its size, and a pipe with no end once it has brought that much.

  $ truncate -s 2G huge; truncate -s 1T vast
  $ tfprep convert huge
  huge: error: the input is past the limit of 2 GiB, which is protobuf's
  [1]
  $ tfprep hlo verify < vast
  <stdin>: error: the input is past the limit of 2 GiB, which is protobuf's
  [1]
  $ tfprep feed graph.pbtxt -c huge
  huge: error: the input is past the limit of 2 GiB, which is protobuf's
  [1]
  $ cat /dev/zero | tfprep prune -c config.pbtxt
  <stdin>: error: the input is past the limit of 2 GiB, which is protobuf's
  [1]

A graph of a byte less is read and written. Most of this one is an unknown field of zeros.

  $ node x Placeholder '' | tfprep convert -o full.pb
  $ rest=$((2 ** 31 - 1 - $(stat -c %s full.pb) - 6))
  $ printf "z$(for i in 0 7 14 21 28; do printf '\\%o' $((rest >> i & 127 | (i < 28) << 7)); done)" >> full.pb
  $ truncate -s +$rest full.pb; stat -c %s full.pb
  2147483647
  $ tfprep convert full.pb -o /dev/null

With a placeholder or a header more, it would be too large.

  $ tfprep feed full.pb --feed 'x=[]' --fetch x -o out.pb; test ! -e out.pb
  tfprep: error: the output would be 2147483702 bytes, past protobuf's limit of 2 GiB
    hint: to leave a checkpoint's weights out, pass --keep-variables all --variables-out DIR
  $ tfprep convert full.pb > out.pb; wc -c < out.pb
  tfprep: error: the output would be 2147483660 bytes, past protobuf's limit of 2 GiB
  0

Text takes several bytes for each byte of a tensor, and is refused before they are written.

  $ field() { printf "$1$(for i in 0 7 14 21 28; do printf '\\%o' $(($2 >> i & 127 | (i < 28) << 7)); done)"; }
  $ size=$((600 << 20))
  $ { field '\n' $((size + 33)); printf '\n\1c\22\1C'; field '*' $((size + 21)); printf '\n\1v'
  >   field '\22' $((size + 12)); field B $((size + 6)); field '"' $size; } > zeros.pb
  $ truncate -s +$size zeros.pb; tfprep convert zeros.pb -o /dev/null
  $ tfprep convert zeros.pb -o zeros.pbtxt
  tfprep: error: the text would be past the limit of 2 GiB
    hint: the binary form (--to pb) is smaller
  [1]
  $ echo 'c = s8[800000000] constant(0)' | tfprep hlo convert -o zeros.hlo
  tfprep: error: the text would be past the limit of 2 GiB
    hint: the binary form (--to pb) is smaller
  [1]

So is a module that another quotes, and a Config in a stream's header.

  $ tfprep hlo convert -o zeros.hlo <<'END'
  > HloModule m, origin_recovery_table={ {"a"} : {"b"}, "c = s8[800000000] constant(0)" }
  > ENTRY e { a = f32[] constant(1) }
  > END
  tfprep: error: the text would be past the limit of 2 GiB
    hint: the binary form (--to pb) is smaller
  [1]
  $ node x Placeholder '' > x.pbtxt
  $ { printf '\22\5\n\3\n\1x'; field '\n' $((size + 12)); field '\n' $((size + 6)); field '\n' $size; } > zeros.config
  $ truncate -s +$size zeros.config
  $ tfprep prune --exact x.pbtxt -c zeros.config --to pbtxt 2>&1 | grep -v warning:
  tfprep: error: the text would be past the limit of 2 GiB
    hint: the binary form (--to pb) is smaller

Messages inside each other.

  $ { echo 'node { experimental_type {'; yes 'args {' | head -n 5000; } | tfprep convert 2>&1 | head -1
  <stdin>:100:6: error: messages nest more than 100 deep
