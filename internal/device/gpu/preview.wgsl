// One dispatch of the real-time model: a workgroup is a tile, and an invocation one of its pixels.
// The host declares tile_side and bands.

struct TileDispatch {
	items: u32,
	width: u32,
	first: u32,
	band: u32,
	truncated: atomic<u32>,
}

@group(0) @binding(9) var<storage, read_write> dispatch: TileDispatch;

@compute @workgroup_size(tile_side, tile_side)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) within: vec3<u32>) {
	let turn = dispatch.first + group.x;
	let tile = (turn % bands) * dispatch.band + turn / bands;
	let across = max(1u, (dispatch.width + tile_side - 1u) / tile_side);
	let pixel = vec2(tile % across, tile / across) * tile_side + within.xy;
	let item = pixel.y * dispatch.width + pixel.x;
	if pixel.x < dispatch.width && item < dispatch.items {
		preview_Pixel(item);
	}
	if !loops_run(dispatch.band) {
		atomicStore(&dispatch.truncated, 1u);
	}
}
