package gltf

import (
	"math"

	schema "github.com/qmuntal/gltf"

	"github.com/tyndall-render/tyndall/scene"
)

// darkest stands for a zero in an attenuation colour, whose coefficient would be
// infinite. A tenth of the attenuation distance leaves only 0.02%.
const darkest = 0x1p-126

// volume makes a material with any thickness the boundary of a solid. The
// attenuation distance is in world space, so a node's scale does not touch it.
func (m materialReader) volume() {
	e := struct {
		ThicknessFactor, AttenuationDistance float64
		AttenuationColor                     [3]float64
	}{AttenuationDistance: math.Inf(1), AttenuationColor: [3]float64{1, 1, 1}}
	m.has("volume", &e)
	albedo, g := m.scatteringAlbedo()
	if m.out.Solid = e.ThicknessFactor > 0; !m.out.Solid {
		if albedo.Max() > 0 {
			m.warn("material %q: scattering is ignored, since it has no thickness", m.out.Name)
		}
		return
	}
	if e.AttenuationDistance <= 0 {
		m.warn("material %q: an attenuationDistance of %g is read as no attenuation", m.out.Name, e.AttenuationDistance)
		return
	}
	extinction := eachChannel(m.fractions("attenuationColor", e.AttenuationColor[:]), func(left float64) float64 {
		return math.Log(1/max(left, darkest)) / e.AttenuationDistance
	})
	if extinction.Max() == 0 {
		return
	}
	absorbed := eachChannel(albedo, func(a float64) float64 { return 1 - a })
	m.out.Medium = &scene.Medium{Name: m.out.Name, Absorption: extinction.Mul(absorbed)}
	if scattering := extinction.Mul(albedo); scattering.Max() > 0 {
		m.out.Medium.Lobes = []scene.Lobe{{Scattering: scattering, Phase: scene.HenyeyGreenstein, G: g}}
	}
}

// scatteringAlbedo reads either draft of the scattering extension. Both give the
// colour after many scatterings, which Kulla and Conty's (2017) fit inverts; only
// the newer one allows for anisotropy in doing so.
func (m materialReader) scatteringAlbedo() (albedo scene.Color, g float64) {
	var e struct {
		ScatterStrengthFactor, ScatterAnisotropy         float64
		MultiscatterColorFactor, MultiscatterColor       *[3]float64
		MultiscatterColorTexture, ScatterStrengthTexture *schema.TextureInfo
	}
	var fallback [3]float64
	newer := m.has("scatter", &e)
	switch {
	case newer:
		fallback = [3]float64{1, 1, 1}
	case m.has("volume_scatter", &e):
		e.ScatterStrengthFactor = 1
	}
	if e.MultiscatterColorTexture != nil || e.ScatterStrengthTexture != nil {
		m.warn("material %q: scattering textures are ignored, since its medium is uniform", m.out.Name)
	}
	if g = e.ScatterAnisotropy; math.Abs(g) >= 1 {
		m.fail(m.key, "scatterAnisotropy must lie strictly between -1 and 1, not %g", g)
	}
	given := valueOr(e.MultiscatterColorFactor, valueOr(e.MultiscatterColor, fallback))
	multiple := m.fractions("multiscatterColorFactor", given[:]).Scale(m.fraction("scatterStrengthFactor", e.ScatterStrengthFactor))
	return eachChannel(multiple, func(c float64) float64 {
		if c == 0 {
			return 0 // the fit leaves 6e-6
		}
		s := 4.09712 + 4.20863*c - math.Sqrt(9.59217+41.6808*c+17.7126*c*c)
		if newer {
			return unit((1 - s*s) / (1 - g*s*s))
		}
		return unit(1 - s*s)
	}), g
}

func eachChannel(c scene.Color, f func(float64) float64) scene.Color {
	return scene.RGB(f(c.R), f(c.G), f(c.B))
}
