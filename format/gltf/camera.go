package gltf

import (
	"math"

	"github.com/tyndall-render/tyndall/scene"
)

// addCameras names each camera after its node. One with another name of its own
// is listed again under that, since editors show either.
func (r *reader) addCameras(nodes []placedNode) {
	var aliases []*scene.Camera
	for _, node := range nodes {
		if node.Camera == nil {
			continue
		}
		source, key := lookUp(r, r.doc.Cameras, "cameras", *node.Camera, node.key)
		position := node.toModel.Column(3)
		camera := scene.Camera{Name: node.name, Position: position, LookAt: position.Add(node.forward()), Up: node.toModel.Column(1).Unit()}
		switch {
		case source.Perspective != nil && source.Perspective.Yfov > 0 && source.Perspective.Yfov < math.Pi:
			camera.Projection, camera.FOV = scene.Perspective, degrees(source.Perspective.Yfov)
		case source.Orthographic != nil && source.Orthographic.Ymag != 0:
			camera.Projection, camera.Height = scene.Orthographic, 2*math.Abs(source.Orthographic.Ymag)
		default:
			r.fail(key, "needs a perspective yfov between 0 and pi, or an orthographic ymag")
		}
		if node.forward().Cross(camera.Up).Length() < 1e-6 {
			r.warn("nodes scaled to zero along an axis are left out")
			continue
		}
		r.Model.Cameras = append(r.Model.Cameras, new(camera))
		if source.Name != "" && source.Name != camera.Name {
			camera.Name = source.Name
			aliases = append(aliases, &camera)
		}
	}
	r.Model.Cameras = append(r.Model.Cameras, aliases...)
}
