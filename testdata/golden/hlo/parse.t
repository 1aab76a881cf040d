Each kind of fragment, in its canonical form and as a proto.

  $ both() { tfprep hlo parse "$@" && tfprep hlo parse "$@" --to pbtxt | xargs; }
  $ both shape '(f32[2, <=3], token[])'
  (f32[2,<=3]{1,0}, token[])
  element_type: TUPLE tuple_shapes { element_type: F32 dimensions: 2 dimensions: 3 layout { minor_to_major: 1 minor_to_major: 0 tail_padding_alignment_in_elements: 1 } is_dynamic_dimension: false is_dynamic_dimension: true } tuple_shapes { element_type: TOKEN }
  $ both sharding '{devices=[2,1,2]<=[1,2,2]T(0,1,2) last_tile_dims={replicated}}'
  {devices=[2,1,2]<=[4] last_tile_dim_replicate}
  type: OTHER tile_assignment_dimensions: 2 tile_assignment_dimensions: 1 tile_assignment_dimensions: 2 replicate_on_last_tile_dim: true iota_reshape_dims: 4 iota_transpose_perm: 0
  $ both window '{size=3 stride=1 pad=1_-1}'
  size=3 pad=1_-1
  dimensions { size: 3 stride: 1 padding_low: 1 padding_high: -1 window_dilation: 1 base_dilation: 1 }
  $ both conv-dims 'bf0_oi0->0bf'
  bf0_oi0->0bf
  kernel_input_feature_dimension: 1 kernel_spatial_dimensions: 2 input_feature_dimension: 1 output_batch_dimension: 1 output_feature_dimension: 2 input_spatial_dimensions: 2 output_spatial_dimensions: 0
  $ both padding '0_1x2_2_1'
  0_1_0x2_2_1
  dimensions { edge_padding_high: 1 } dimensions { edge_padding_low: 2 edge_padding_high: 2 interior_padding: 1 }
  $ both replica-groups '{ {0, 1}, {2} }'
  {{0,1},{2}}
  replica_groups { replica_ids: 0 replica_ids: 1 } replica_groups { replica_ids: 2 }
  $ both frontend-attributes '{b="1",a="x",b="2"}'
  {a="x",b="2"}
  map { key: a value: x } map { key: b value: 2 }
  $ both parameter-replication '{true, false}'
  {true,false}
  replicated_at_leaf_buffers: true replicated_at_leaf_buffers: false

Layouts, and the rarer shardings.

  $ tfprep hlo parse shape 's4[8,?]{0,1:T(4,*)(2)L(16)E(4)S(2)SC(0:2,4)M(8)}'
  s4[8,?]{0,1:T(4,*)(2)L(16)E(4)S(2)SC(0:2,4)M(8)}
  $ tfprep hlo parse shape 'f32[8,8]{1,0:D(D,C+~)#(u32)*(u64)P(s32[9])}'
  f32[8,8]{1,0:D(D,C+~)#(u32)*(u64)P(s32[9]{0})}
  $ tfprep hlo parse shape 'b(f32[2])'
  b(f32[2]{0})
  $ tfprep hlo parse sharding '{{manual}, {unknown shard_as 1}, {unreduced metadata={{op_name="a"}, {op_name="b"}}}}'
  {{manual}, {unknown shard_as 1}, {unreduced metadata={{op_name="a"}, {op_name="b"}}}}
  $ tfprep hlo parse sharding '{devices=[1,4]3,2,1,0 last_tile_dim_replicate}'
  {replicated}
  $ tfprep hlo parse sharding '{devices=[2,2,1]<=[4] last_tile_dims={manual, replicated}}'
  {devices=[2,2]<=[4] last_tile_dims={manual}}
  $ tfprep hlo parse padding -- -1_0
  -1_0

Refusals.

  $ tfprep hlo parse shape 'f32[2] junk'
  <text>:1:8: error: expected the end of the text, found "junk"
      1 | f32[2] junk
        |        ^
  [1]
  $ tfprep hlo parse window 'size=3x3 stride=2'
  <text>:1:1: error: the window's size has 2 dimensions, but its stride has 1
      1 | size=3x3 stride=2
        | ^
  [1]
  $ tfprep hlo parse replica-groups '[2,2]<=[3]'
  <text>:1:1: error: bad list of replica groups: it has places for 4 devices, but its device list is shaped {3}
      1 | [2,2]<=[3]
        | ^
  [1]
  $ tfprep hlo parse conv-dims 'b02f_01io->b01f'
  <text>:1:1: error: spatial dimensions count from 0, with no gap
      1 | b02f_01io->b01f
        | ^
  [1]
  $ tfprep hlo parse layout '{0}'
  tfprep: error: "layout" is not one of shape, sharding, window, conv-dims, padding, replica-groups, frontend-attributes, parameter-replication
    hint: see tfprep hlo parse --help
  [2]
