// One dispatch of the path tracer: each invocation resumes the path in its slot, advances it by a number of steps
// and saves it. A slot that finishes an item takes the next from a shared queue.
// The host declares group_size, bands and run_length.

// Dispatch mirrors the Go type of the same name, and is followed by the slots.
struct Dispatch {
	items: u32,
	slots: u32,
	steps: u32,
	resume: u32,
	tickets: atomic<u32>,
	busy: atomic<u32>,
	truncated: atomic<u32>,
	band: u32,
	low: array<atomic<u32>, table_Counters_words>,
	high: array<atomic<u32>, table_Counters_words>,
	// Quad k of slot s is at k slots + s, so that neighbours read neighbouring memory. Quad 0 says whether it is busy.
	quads: array<vec4<u32>>,
}

@group(0) @binding(9) var<storage, read_write> dispatch: Dispatch;

// item_for deals out runs of items from all bands in turn. The result may lie past the last item.
fn item_for(ticket: u32) -> u32 {
	let run = ticket / run_length;
	return (run % bands) * dispatch.band + (run / bands) * run_length + ticket % run_length;
}

fn load_path(slot: u32) -> path_Path {
	var words: array<u32, path_Path_words>;
	for (var i = 0u; i < path_Path_words; i += 4u) {
		let quad = dispatch.quads[(i / 4u + 1u) * dispatch.slots + slot];
		words[i] = quad.x;
		words[i + 1u] = quad.y;
		words[i + 2u] = quad.z;
		words[i + 3u] = quad.w;
	}
	return path_Path_unpack(words);
}

fn save_path(slot: u32, path: path_Path) {
	var words = path_Path_pack(path);
	for (var i = 0u; i < path_Path_words; i += 4u) {
		dispatch.quads[(i / 4u + 1u) * dispatch.slots + slot] = vec4(words[i], words[i + 1u], words[i + 2u], words[i + 3u]);
	}
}

fn add_counters(counters: table_Counters) {
	var words = table_Counters_pack(counters);
	for (var i = 0u; i < table_Counters_words; i++) {
		if words[i] != 0u {
			if atomicAdd(&dispatch.low[i], words[i]) > ~words[i] {
				atomicAdd(&dispatch.high[i], 1u);
			}
		}
	}
}

@compute @workgroup_size(group_size)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
	let slot = id.x;
	let tickets = dispatch.band * bands;
	var path: path_Path;
	if dispatch.resume != 0u && dispatch.quads[slot].x != 0u {
		path = load_path(slot);
	}
	var counters: table_Counters;
	let steps = dispatch.steps;
	var drained = false;
	for (var i = 0u; i < steps; i++) {
		if !drained && !path_Busy(&path) {
			let ticket = atomicAdd(&dispatch.tickets, 1u);
			let item = item_for(ticket);
			drained = ticket >= tickets;
			if !drained && item < dispatch.items {
				path_Assign(&path, item);
			}
		}
		if group_share(!drained) == 0.0 {
			break;
		}
		path_Step(&path, &counters);
	}
	let busy = path_Busy(&path);
	dispatch.quads[slot] = vec4(u32(busy));
	if busy {
		save_path(slot, path);
		atomicAdd(&dispatch.busy, 1u);
	}
	add_counters(counters);
	if !loops_run(dispatch.slots) {
		atomicStore(&dispatch.truncated, 1u);
	}
}
