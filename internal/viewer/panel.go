package viewer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/internal/kernel/preview"
	"github.com/tyndall-render/tyndall/scene"
)

// mostGroups bounds a section, since every frame carries every control's value.
const mostGroups = 64

// sections lists the document's controls. An id is the section's title, the group's and the label, between slashes.
func (d *document) sections() []section {
	s := d.scene
	single := func(title string, controls ...*control) section {
		return section{Title: title, Groups: []group{{Controls: controls}}}
	}
	all := []section{
		single("Picture", d.pictureControls()...),
		single("Clocks", d.clockControls()...),
		{Title: "Media", Groups: append(groups(s.Volumes, volumeGroup), groups(s.AllMedia(), mediumGroup)...)},
		{Title: "Lights", Groups: append(append(groups(s.Lights, lightGroup), groups(s.Models, modelGroup)...),
			group{Title: "environment", Controls: []*control{colour("Radiance", "", &s.Environment.Radiance)}})},
		single("Camera", d.cameraControls()...),
		single("Preview", d.previewControls()...),
		single("Path tracer", d.tracerControls()...),
	}
	var kept []section
	for _, part := range all {
		if extra := len(part.Groups) - mostGroups; extra > 0 {
			part.Groups, part.Note = part.Groups[:mostGroups], fmt.Sprintf("%d more can be changed in the file.", extra)
		}
		if part.nameControls(); len(part.Groups) > 0 {
			kept = append(kept, part)
		}
	}
	return kept
}

func (s *section) nameControls() {
	taken := map[string]bool{}
	for _, g := range s.Groups {
		for _, c := range g.Controls {
			c.ID = strings.ToLower(s.Title) + "/"
			if g.Title != "" {
				c.ID += g.Title + "/"
			}
			for c.ID += strings.ToLower(c.Label); taken[c.ID]; {
				c.ID += "'"
			}
			taken[c.ID] = true
		}
	}
}

// groups describes each thing that has controls, and numbers those without a name.
func groups[T any](things []*T, describe func(*T) group) (list []group) {
	for i, thing := range things {
		if g := describe(thing); len(g.Controls) > 0 {
			g.Title = cmp.Or(g.Title, fmt.Sprint(g.Kind, " ", i+1))
			list = append(list, g)
		}
	}
	return list
}

func (d *document) pictureControls() []*control {
	render := &d.scene.Render
	exposure := slider("Exposure", "stops", render.Exposure-6, render.Exposure+6, &render.Exposure)
	curve := choice("Tone map", func() scene.ToneMap { return render.WithDefaults().ToneMap }, func(t scene.ToneMap) { render.ToneMap = t },
		plainly(scene.ToneMapAgX, scene.ToneMapNeutral, scene.ToneMapNone)...)
	exposure.displayOnly, curve.displayOnly = true, true
	return []*control{
		choiceOf("View", &d.settings.preview.View, plainly(
			tyndall.ViewFull, tyndall.ViewMedium, tyndall.ViewNormals, tyndall.ViewMasks, tyndall.ViewBase, tyndall.ViewCoat)...),
		exposure, curve,
		choiceOf("Size when still", &d.settings.scale, []option[float64]{{0, "to suit the device"}, {1, "full"}, {0.5, "half"}, {0.25, "quarter"}}...),
	}
}

func (d *document) clockControls() []*control {
	const span = 30 // seconds
	render := &d.scene.Render
	return []*control{
		toggle("Run the scene", &d.settings.sceneRuns),
		number("Scene", "s", min(0, render.Time), render.Time+span,
			func() float64 { return render.Time }, func(t float64) { d.setClocks(t, d.atmosphereTime()) }),
		toggle("Run the atmosphere", &d.settings.atmosphereRuns),
		number("Atmosphere", "s", min(0, d.atmosphereTime()), d.atmosphereTime()+span,
			d.atmosphereTime, func(t float64) { d.setClocks(render.Time, t) }),
	}
}

func (d *document) cameraControls() []*control {
	camera, now := &d.scene.Camera, func() scene.Camera { return resolvedCamera(d.scene) }
	controls := []*control{
		number("Aperture", "m", 0, 0, func() float64 { return now().Aperture }, func(v float64) { camera.Aperture, camera.FStop = v, 0 }).
			centred(0.01 * now().FocusDistance),
		number("Focus", "m", 0, 0, func() float64 { return now().FocusDistance }, func(v float64) { camera.FocusDistance = v }).centred(1),
	}
	if now().Projection == scene.Perspective && camera.Intrinsics == nil {
		angle := number("Field of view", "°", 5, 120, func() float64 { return now().FOV }, func(v float64) { camera.FOV, camera.FocalLength = v, 0 })
		controls = append([]*control{angle}, controls...)
	}
	for _, c := range controls {
		c.ofCamera = true
	}
	return controls
}

func (d *document) previewControls() []*control {
	p := &d.settings.preview
	return []*control{
		choiceOf("Surfaces", &p.MonteCarlo, []option[bool]{{false, "fitted cosines"}, {true, "Monte Carlo"}}...),
		choiceOf("Steps", &p.Steps, append([]option[int]{{0, "each volume's own"}}, plainly(4, 8, 16, 32, 64, 128, 256)...)...),
		choiceOf("Samples", &p.Samples, append([]option[int]{{0, "1, or 16 with a lens"}}, plainly(4, 16, 64)...)...),
		toggle("Volume shadows", &p.VolumeShadows),
		toggle("Anisotropy", &p.Anisotropy),
	}
}

func (d *document) tracerControls() []*control {
	limit := func(label string, value **int) *control {
		const none = -1
		return choice(label, func() int { return valueOr(*value, none) }, func(n int) {
			if *value = &n; n == none {
				*value = nil
			}
		}, append([]option[int]{{none, "no limit"}}, plainly(0, 1, 2, 4)...)...)
	}
	return []*control{
		limit("Bounces", &d.scene.Render.MaxBounces),
		limit("Scatters", &d.scene.Render.MaxScatters),
		choiceOf("Paths a pixel", &d.settings.paths, plainly(16, 64, 256, 1024, 4096, 16384)...),
	}
}

func volumeGroup(v *scene.Volume) group {
	g := group{Title: v.Name, Kind: "volume", Controls: []*control{factor("Density", &v.Density)}}
	f := &v.Field
	kind := func() scene.FieldType { return cmp.Or(f.Type, scene.FieldUniform) }
	switch kind() {
	case scene.FieldUniform, scene.FieldNoise, scene.FieldFilaments, scene.FieldTubes:
		g.Controls = append(g.Controls,
			choice("Field", kind, func(t scene.FieldType) { f.Type = t }, plainly(scene.FieldUniform, scene.FieldNoise, scene.FieldFilaments, scene.FieldTubes)...),
			number("Frequency", "/m", 0, 0, func() float64 { return cmp.Or(f.Frequency, 1) }, func(v float64) { f.Frequency = v }).centred(1))
	default:
	}
	if kind() == scene.FieldTubes {
		g.Controls = append(g.Controls, slider("Luminescence", "×", 0, 0, &f.Glow).centred(1))
	}
	if v.Glow != nil {
		g.Controls = append(g.Controls, factor("Glow", &v.Glow.Scale))
	}
	g.Controls = append(g.Controls, count("Steps", preview.UsualSteps, &v.Steps), count("Light steps", preview.UsualLightSteps, &v.LightSteps))
	return g
}

func mediumGroup(m *scene.Medium) group {
	g := group{Title: m.Name, Kind: "medium", Controls: []*control{colour("Absorption", "/m", &m.Absorption)}}
	for i := range m.Lobes {
		lobe, suffix := &m.Lobes[i], ""
		if len(m.Lobes) > 1 {
			suffix = fmt.Sprint(" ", i+1)
		}
		g.Controls = append(g.Controls, colour("Scattering"+suffix, "/m", &lobe.Scattering))
		if lobe.Phase == scene.HenyeyGreenstein || lobe.Phase == scene.Draine {
			g.Controls = append(g.Controls, slider("Asymmetry"+suffix, "", -0.95, 0.95, &lobe.G))
		}
	}
	g.Controls = append(g.Controls, colour("Emission", "", &m.Emission))
	return g
}

func lightGroup(l *scene.Light) group {
	position, direction := vector("Position", "m", &l.Position), vector("Direction", "", &l.Direction)
	return group{Title: l.Name, Kind: string(l.Type), Controls: map[scene.LightType][]*control{
		scene.LightSun:       {colour("Irradiance", "", &l.Irradiance), direction},
		scene.LightPoint:     {colour("Intensity", "/sr", &l.Intensity), position},
		scene.LightSpot:      {colour("Intensity", "/sr", &l.Intensity), position, direction},
		scene.LightRectangle: {colour("Radiance", "", &l.Radiance), position, direction},
	}[l.Type]}
}

func modelGroup(m *scene.Model) group {
	if len(m.Lights) == 0 {
		return group{}
	}
	return group{Title: m.Name, Kind: "model", Controls: []*control{factor("Light scale", &m.LightScale)}}
}
