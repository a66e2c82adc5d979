package guiding

import (
	"math"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/parallel"
)

// A node is a box of a k-d tree, with the records in it.
type node struct {
	records   []record
	low, high vec.V3
	axis      uint32
	split     float32
	children  *[2]node // nil in a leaf

	sums  sums
	model model
}

const (
	maxDepth = 24
	// splitRecords is about how many of a large node's records choose its cut.
	splitRecords = 1024
	// squareness is the gain, in nats, that is granted to a cut across the longest side.
	squareness = 0.03
)

func newTree(records []record, leafRecords, threads int) *node {
	root := &node{records: records, low: vec.Splat(-vec.Far), high: vec.Splat(vec.Far)}
	root.grow(leafRecords, 0, threads)
	return root
}

// grow cuts a node until its leaves have about so many records, which it reorders.
func (n *node) grow(leafRecords, depth, threads int) {
	if len(n.records) < 2*leafRecords || depth == maxDepth {
		return
	}
	n.chooseCut()
	below, above := 0, len(n.records)
	for below < above {
		if n.records[below].position.At(n.axis) < n.split {
			below++
		} else if above--; n.records[above].position.At(n.axis) < n.split {
			n.records[below], n.records[above] = n.records[above], n.records[below]
		}
	}
	if below == 0 || below == len(n.records) {
		return
	}
	n.children = &[2]node{
		{records: n.records[:below], low: n.low, high: with(n.high, n.axis, n.split)},
		{records: n.records[below:], low: with(n.low, n.axis, n.split), high: n.high},
	}
	parallel.Spans(min(threads, 2), len(n.children), 1, func(first, end int) {
		for i := first; i < end; i++ {
			n.children[i].grow(leafRecords, depth+1, max(1, threads/2))
		}
	})
}

func with(v vec.V3, axis uint32, value float32) vec.V3 {
	*[...]*float32{&v.X, &v.Y, &v.Z}[axis] = value
	return v
}

// chooseCut cuts through the records' centroid, along the axis on which the light differs most. So a slab is cut into
// layers and not into cubes, and the two sides of a wall soon part.
func (n *node) chooseCut() {
	stride := len(n.records)/splitRecords + 1
	origin := n.records[0].position
	var sum, squares [3]float64
	var count float64
	for i := 0; i < len(n.records); i += stride {
		offset := n.records[i].position.Sub(origin)
		for axis, x := range [3]float64{float64(offset.X), float64(offset.Y), float64(offset.Z)} {
			sum[axis], squares[axis] = sum[axis]+x, squares[axis]+x*x
		}
		count++
	}
	var centre [3]float32
	var spread [3]float64
	for axis := range centre {
		centre[axis] = origin.At(uint32(axis)) + float32(sum[axis]/count)
		spread[axis] = max(0, squares[axis]-sum[axis]*sum[axis]/count)
	}
	var direct, onward [3][2]ratio
	for i := 0; i < len(n.records); i += stride {
		r := &n.records[i]
		for axis, x := range [3]float32{r.position.X, r.position.Y, r.position.Z} {
			side := vec.Bits(x-centre[axis]) >> 31
			if r.direct >= 0 {
				direct[axis][side].add(float64(r.direct), 1)
			}
			onward[axis][side].add(float64(r.light), float64(r.beta))
		}
	}
	best, widest := -1.0, max(spread[0], spread[1], spread[2], math.SmallestNonzeroFloat64)
	for axis := range centre {
		// The rays' light is far noisier than that of NEE.
		gain := squareness + divergence(direct[axis]) + divergence(onward[axis])/4
		gain *= math.Sqrt(math.Sqrt(spread[axis] / widest))
		if gain > best {
			best, n.axis, n.split = gain, uint32(axis), centre[axis]
		}
	}
}

// A ratio is a weighted mean: mostly of light, over the exposure that found it.
type ratio struct{ sum, weight float64 }

func (r *ratio) add(sum, weight float64) { r.sum, r.weight = r.sum+sum, r.weight+weight }

func (r ratio) value() float64 {
	if r.weight == 0 {
		return 0
	}
	return r.sum / r.weight
}

// divergence returns Kullback and Leibler's, of the two sides' shares of the light from their shares of the exposure.
func divergence(sides [2]ratio) (nats float64) {
	light, exposure := sides[0].sum+sides[1].sum, sides[0].weight+sides[1].weight
	for _, side := range sides {
		if side.sum > 0 && side.weight > 0 {
			nats += side.sum / light * math.Log(side.sum/light*exposure/side.weight)
		}
	}
	return nats
}

// leaves lists the leaves under a node.
func (n *node) leaves(list []*node) []*node {
	if n.children == nil {
		return append(list, n)
	}
	return n.children[1].leaves(n.children[0].leaves(list))
}

// flatten writes the node at an index of the guide, and appends all that lies under it.
func (n *node) flatten(g *table.Guide, index int, region func(*node) table.Region) {
	if n.children == nil {
		g.Nodes[index].Next = uint32(len(g.Regions))<<2 | table.GuideLeaf
		g.Regions = append(g.Regions, region(n))
		return
	}
	first := len(g.Nodes)
	g.Nodes[index] = table.GuideNode{Split: n.split, Next: uint32(first)<<2 | n.axis}
	g.Nodes = append(g.Nodes, table.GuideNode{}, table.GuideNode{})
	for i := range n.children {
		n.children[i].flatten(g, first+i, region)
	}
}
