// Package group keeps the paths of a GPU's workgroup in step. On the CPU a group is one path.
//
// The kernel is larger than a GPU's instruction cache, so lanes that drift apart each wait for their own code to be
// fetched. Lanes that run one stage together share that wait, and are faster.
//
// Every path of a group, idle or not, must make the same calls in the same order. None of them changes a result.
package group

// Wait holds a path until all of its group have come this far.
//
//wgsl:expr workgroupBarrier()
func Wait() {}

// Share waits likewise, and returns the share of the group for which a condition holds. Assign the result at once:
// within an expression the call could be skipped or repeated.
//
//wgsl:expr group_share($0)
func Share(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}
