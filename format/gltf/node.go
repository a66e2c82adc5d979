package gltf

import (
	"cmp"
	"fmt"
	"slices"

	schema "github.com/qmuntal/gltf"

	"github.com/tyndall-render/tyndall/scene"
)

// A placedNode is a node of the default scene, in the model's space.
type placedNode struct {
	*schema.Node
	key, name string
	toModel   scene.Matrix
}

// placeNodes lists the visible nodes, each before its children. It keeps its own
// stack, since a file may nest them to any depth.
func (r *reader) placeNodes() []placedNode {
	type pending struct {
		index  int
		parent scene.Matrix
	}
	var stack []pending
	for _, root := range slices.Backward(r.roots()) {
		stack = append(stack, pending{root, scene.Identity()})
	}
	var placed []placedNode
	visited := make([]bool, len(r.doc.Nodes))
	for len(stack) > 0 && r.err == nil {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		node, key := lookUp(r, r.doc.Nodes, "nodes", next.index, "scenes")
		visibility := struct{ Visible bool }{true}
		r.extension(node.Extensions, "KHR_node_visibility", key, &visibility)
		if r.err != nil || !visibility.Visible || visited[next.index] {
			continue
		}
		visited[next.index] = true
		toModel := next.parent.Mul(localMatrix(node))
		if !allFinite(slices.Concat(toModel[0][:], toModel[1][:], toModel[2][:])...) {
			r.fail(key, "its transform is not finite")
		}
		placed = append(placed, placedNode{node, key, cmp.Or(node.Name, fmt.Sprintf("node%d", next.index)), toModel})
		for _, child := range slices.Backward(node.Children) {
			stack = append(stack, pending{child, toModel})
		}
	}
	return placed
}

// roots checks that the nodes form trees, and returns the default scene's, or
// those of all the trees if the file has no scene.
func (r *reader) roots() []int {
	const none = -1
	parents := slices.Repeat([]int{none}, len(r.doc.Nodes))
	for i := range r.doc.Nodes {
		node, key := lookUp(r, r.doc.Nodes, "nodes", i, "")
		for _, child := range node.Children {
			_, childKey := lookUp(r, r.doc.Nodes, "nodes", child, key+".children")
			if r.err != nil {
				return nil
			}
			if parents[child] != none {
				r.fail(childKey, "is a child of both nodes[%d] and %s: nodes must form trees, with no cycle", parents[child], key)
			}
			parents[child] = i
		}
	}
	// Each climb marks its way with its start, and stops at an earlier climb's mark.
	var all []int
	marks := slices.Repeat([]int{none}, len(parents))
	for start, parent := range parents {
		at := start
		for ; at != none && marks[at] == none; at = parents[at] {
			marks[at] = start
		}
		if at != none && marks[at] == start {
			r.fail(fmt.Sprintf("nodes[%d]", at), "is its own ancestor: the nodes form a cycle")
		}
		if parent == none {
			all = append(all, start)
		}
	}
	if len(r.doc.Scenes) == 0 {
		return all
	}
	chosen, _ := lookUp(r, r.doc.Scenes, "scenes", valueOr(r.doc.Scene, 0), "scene")
	return chosen.Nodes
}

func localMatrix(node *schema.Node) scene.Matrix {
	if m := node.Matrix; m != schema.DefaultMatrix {
		return scene.Matrix{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}
	}
	return compose(vector(node.Translation[:]), node.Rotation, vector(node.Scale[:]))
}

// compose scales, turns by the quaternion (x, y, z, w) of any length, then moves.
func compose(translation scene.Vec, quaternion [4]float64, scale scene.Vec) scene.Matrix {
	axis, w := vector(quaternion[:]), quaternion[3]
	gain := 2 / cmp.Or(axis.Dot(axis)+w*w, 1)
	turn := func(v scene.Vec) scene.Vec { return v.Add(axis.Cross(axis.Cross(v).Add(v.Scale(w))).Scale(gain)) }
	return scene.Columns(turn(scene.Vec{X: scale.X}), turn(scene.Vec{Y: scale.Y}), turn(scene.Vec{Z: scale.Z}), translation)
}

func vector(v []float64) scene.Vec { return scene.V(v[0], v[1], v[2]) }

// instances returns the number of copies of a node's mesh, and the transform of each.
func (r *reader) instances(node placedNode) (int, func(int) scene.Matrix) {
	var instancing struct{ Attributes map[string]int }
	r.extension(node.Extensions, "EXT_mesh_gpu_instancing", node.key, &instancing)
	count := -1
	attribute := func(name string, width int, fallback [4]float64) func(int) [4]float64 {
		index, given := instancing.Attributes[name]
		if !given {
			return func(int) [4]float64 { return fallback }
		}
		values := r.accessor(index, node.key, width)
		if count >= 0 && count != values.count {
			r.fail(node.key, "its instances have %d of one attribute and %d of %s", count, values.count, name)
		}
		count = values.count
		return values.at
	}
	translation := attribute("TRANSLATION", 3, [4]float64{})
	rotation := attribute("ROTATION", 4, [4]float64{3: 1})
	scale := attribute("SCALE", 3, [4]float64{1, 1, 1})
	if count < 0 {
		count = 1
	}
	return count, func(i int) scene.Matrix {
		t, s := translation(i), scale(i)
		return node.toModel.Mul(compose(vector(t[:]), rotation(i), vector(s[:])))
	}
}

// addShapes adds a shape for each part of each instance. The parts of one
// instance share their Matrix.
func (r *reader) addShapes(node placedNode) {
	if node.Mesh == nil {
		return
	}
	if node.Skin != nil {
		r.warn("skins are ignored")
	}
	parts := r.partsOf(*node.Mesh, node.key)
	count, transform := r.instances(node)
	for i := 0; i < count && len(parts) > 0 && r.err == nil; i++ {
		matrix := transform(i)
		if determinant := matrix.Determinant(); !allFinite(determinant, matrix.Column(3).Length()) {
			r.fail(node.key, "the transform of instance %d is not finite", i)
		} else if determinant == 0 {
			r.warn("nodes scaled to zero along an axis are left out")
			continue
		}
		for k, part := range parts {
			name := node.name
			if count > 1 {
				name += fmt.Sprintf("[%d]", i)
			}
			if len(parts) > 1 {
				name += fmt.Sprintf(".%d", k)
			}
			if mesh := r.meshOf(part); len(mesh.Triangles) > 0 {
				r.Model.Shapes = append(r.Model.Shapes, &scene.Shape{
					Name: name, Node: node.name, Type: scene.ShapeMesh, Mesh: mesh,
					Material: r.material(part.material, part.primitives[0].key), Placement: scene.Placement{Matrix: &matrix},
				})
			}
		}
	}
}

// checkExpansion refuses, before anything is built, a small file that stands for
// a huge model, as it can by accessors that have no data or are used many times.
func (r *reader) checkExpansion(nodes []placedNode) {
	const (
		allowance     = 128 << 20
		mostExpansion = 256
		bytesPerShape = 640
	)
	var needed float64
	meshes, counted := map[int]bool{}, map[string]bool{}
	for _, node := range nodes {
		if node.Mesh == nil || r.err != nil {
			continue
		}
		parts := r.partsOf(*node.Mesh, node.key)
		count, _ := r.instances(node)
		needed += float64(count) * float64(len(parts)) * bytesPerShape
		if meshes[*node.Mesh] {
			continue
		}
		meshes[*node.Mesh] = true
		for _, part := range parts {
			if !counted[part.key] {
				counted[part.key] = true
				needed += part.bytes()
			}
		}
	}
	for _, a := range r.accessors {
		if a.data == nil {
			needed += 4 * float64(a.count) // the table that renumbers vertices
		}
	}
	if needed > allowance+mostExpansion*float64(r.inputBytes) {
		r.fail("", "%d bytes of file would take %.0f MB of memory, past the limit of %d MB plus %d times the file",
			r.inputBytes, needed/(1<<20), allowance>>20, mostExpansion)
	}
}
