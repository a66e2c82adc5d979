package trees

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// place is a node, with the instance that it is seen through, or table.None.
type place struct{ node, instance uint32 }

// worldRoot is where searches start.
var worldRoot = place{0, table.None}

// worldTriangle is a triangle as one object has it.
type worldTriangle struct {
	corners      [3]vec.V3 // anticlockwise from outside
	face, object uint32
}

// enter returns the node at a place, and the place as its slots see it.
func (w *world) enter(at place) (*table.Node, place) {
	node := &w.Nodes[at.node]
	if node.Instance != table.None {
		at.instance = node.Instance
	}
	return node, at
}

// slotInWorld returns the box of a slot, and whether the slot holds anything.
func (w *world) slotInWorld(node *table.Node, slot int, instance uint32) (box, bool) {
	if (node.Inner>>slot|node.Filled>>(4*slot))&1 == 0 {
		return box{}, false
	}
	b := slotBox(node, slot)
	if instance != table.None {
		b = b.transformed(&w.Objects[instance].ToWorld)
	}
	return b, true
}

func (w *world) triangleInWorld(index, instance uint32) worldTriangle {
	stored := &w.Triangles[index]
	t := worldTriangle{cornersOf(stored), stored.Rows[table.FaceTag].Tag, stored.Rows[table.ObjectTag].Tag}
	if instance != table.None {
		object := &w.Objects[instance]
		t.object = instance
		for i, corner := range t.corners {
			t.corners[i] = object.ToWorld.Point(corner)
		}
		if object.Handedness < 0 {
			t.corners[1], t.corners[2] = t.corners[2], t.corners[1]
		}
	}
	return t
}

// search visits the triangles under a place, passing over the slots that wanted refuses: it is given a slot's box and,
// if that holds a node, its place. The search ends, and returns true, as soon as visit does.
func (w *world) search(at place, wanted func(b box, child place) bool, visit func(t worldTriangle) bool) bool {
	node, at := w.enter(at)
	for slot := range 8 {
		b, used := w.slotInWorld(node, slot, at.instance)
		child := place{table.None, at.instance}
		if node.Inner>>slot&1 != 0 {
			child.node = childAt(node, slot)
		}
		if !used || !wanted(b, child) {
			continue
		}
		if child.node != table.None && w.search(child, wanted, visit) {
			return true
		}
		for i, end := trianglesAt(node, slot); i < end; i++ {
			if visit(w.triangleInWorld(i, at.instance)) {
				return true
			}
		}
	}
	return false
}
