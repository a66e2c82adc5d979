// The GPU's side of package group. The host declares group_size.

var<workgroup> votes: atomic<u32>;
var<private> votes_seen: u32;

// group_share is group.Share. The count only grows, which saves the barrier that clearing it would need.
fn group_share(condition: bool) -> f32 {
	if condition {
		atomicAdd(&votes, 1u);
	}
	workgroupBarrier();
	let fresh = atomicLoad(&votes) - votes_seen;
	workgroupBarrier();
	votes_seen += fresh;
	return f32(fresh) * (1.0 / f32(group_size));
}
