  $ repeat() { yes "$1" | head -n "$2" | tr -d '\n'; }
  $ said() { tfprep "$@" 2>&1 > /dev/null | grep -oE 'error: .*'; }

Rank, nesting and devices.

  $ tfprep hlo parse shape "f32[$(repeat 1, 253)1]" > /dev/null
  $ said hlo parse shape "f32[$(repeat 1, 254)1]" | sed 's/f32[^:]*//'
  error: bad shape: it has more dimensions than the limit of 254
  $ said hlo parse shape "$(repeat '(' 65)$(repeat ')' 65)"
  error: this is nested deeper than the limit of 64
  $ said hlo parse sharding '{devices=[1048577]<=[1048577]}'
  error: bad sharding: it must cover from 1 to 1048576 devices

A tuple that doubles with each line, its shape left out.

  $ { echo 'ENTRY e { t0 = f32[] constant(0)'
  >   for i in $(seq 40); do echo "t$i = tuple(t$((i - 1)), t$((i - 1)))"; done; echo '}'; } | said hlo verify
  error: cannot infer the shape of "t16": its shape is too large or too deeply nested to be left out: the limit is 65536 elements, 64 deep

The size of a value and the depth of calls, in a run.

  $ echo 'ENTRY e { z = u8[] constant(0) b = u8[68719476737] broadcast(z), dimensions={} }' | said hlo run - -o out
  error: cannot run the broadcast "b": its result is too large: the limit is 64 GiB
  $ { echo 'c0 { z = f32[] constant(0) }'
  >   for i in $(seq 500); do echo "c$i { r$i = f32[] call(), to_apply=c$((i - 1)) }"; done; } | said hlo run - -o out
  error: cannot run the constant "z": it lies under too many nested calls: the limit is 500
