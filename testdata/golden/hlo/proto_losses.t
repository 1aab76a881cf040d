  $ module() {
  >   echo "ENTRY e { m = f32[4,4] parameter(0) i = s32[] constant(0) one = tuple(i, i)
  >     two = tuple(one, one) four = tuple(two, two) pair = tuple(m, m) ROOT y = $1 }" > m.hlo
  > }
  $ to_proto() {
  >   tfprep hlo "$1" m.hlo --to pb 2> log > m.pb && tfprep hlo convert m.pb --to hlo | grep -oE '(channel_id|slice_sizes).*'
  >   grep -oE '(error|warning): .*' log || true
  > }

A proto has no way to say channel 0. The text is valid, but `verify` does not pass it on as a proto.

  $ gather() { module "f32[8,4] all-gather(m), dimensions={0}, channel_id=$1, use_global_device_ids=true, replica_groups={{0,1}}"; }
  $ gather 0; tfprep hlo verify m.hlo --to hlo | grep -o 'channel_id=0'
  channel_id=0
  $ to_proto verify; wc -c < m.pb
  error: all-gather "y" would not mean the same in a proto: a channel_id below 1 is read back as no channel
  0
  $ to_proto convert
  warning: all-gather "y" would not mean the same in a proto: a channel_id below 1 is read back as no channel
  $ gather 1; to_proto verify
  channel_id=1, replica_groups={{0,1}}, dimensions={0}, use_global_device_ids=true

Slice sizes are run together, so they must be those that a reader will take apart.

  $ permute() { module "$1 collective-permute($2), source_target_pairs={{0,1}}, slice_sizes=$3"; to_proto verify; }
  $ permute 'f32[4,4]' 'm, m, one, one' '{{2,1}}'
  slice_sizes={{2,1}}
  $ permute 'f32[4,4]' 'm, m, two, two' '{{2,1},{1,2}}'
  slice_sizes={{2,1},{1,2}}
  $ permute '(f32[4,4], f32[4,4])' 'pair, pair, two, two' '{{2,1},{1,2}}'
  slice_sizes={{2,1},{1,2}}
  $ permute '(f32[4,4], f32[4,4])' 'pair, pair, four, four' '{{1,1},{1,2},{2,1},{2,2}}'
  slice_sizes={{1,1},{1,2},{2,1},{2,2}}
  $ permute 'f32[4,4]' 'm, m, one, one' '{{2}}'
  error: collective-permute "y" would not mean the same in a proto: slice_sizes must have a slice of its array's rank for each offset, and equally many for each array
  $ for sizes in '{{}}' '{{2},{1,2,3}}' '{{2,2}}' '{{1,1},{1,1},{1,1}}'; do
  >   permute 'f32[4,4]' 'm, m, two, two' $sizes
  > done | grep -c '^error: .* would not mean the same'
  4
