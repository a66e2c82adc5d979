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
