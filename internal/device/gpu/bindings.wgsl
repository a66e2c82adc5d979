// The buffers that translated code reads and writes. layout.go lists them in the same order.
// The host declares scene_quads and work_quads.

@group(0) @binding(0) var<uniform> scene_buffer: array<vec4<u32>, scene_quads>;
@group(0) @binding(1) var<uniform> work_buffer: array<vec4<u32>, work_quads>;
@group(0) @binding(2) var<storage, read> nodes_buffer: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read> triangles_buffer: array<vec4<u32>>;
@group(0) @binding(4) var<storage, read> attributes_buffer: array<vec4<u32>>;
@group(0) @binding(5) var<storage, read> texels_buffer: array<vec4<u32>>;
@group(0) @binding(6) var<storage, read> voxels_buffer: array<vec4<u32>>;
@group(0) @binding(7) var<storage, read> tables_buffer: array<vec4<u32>>;
@group(0) @binding(8) var<storage, read_write> sums_buffer: array<u32>;
