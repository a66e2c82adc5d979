package scene

func (r rules) medium(m *Medium) {
	if m == nil || !r.first(m) {
		return
	}
	r.numbers(m)
	r.notNegative("absorption", m.Absorption.parts()...)
	r.notNegative("emission", m.Emission.parts()...)
	r.between("priority", -1e6, 1e6, float64(m.Priority))
	r.count("lobes", len(m.Lobes), MaxLobes)
	for i := range m.Lobes {
		r.item("lobes", i).lobe(&m.Lobes[i])
	}
}

func (r rules) lobe(l *Lobe) {
	r.notNegative("scattering", l.Scattering.parts()...)
	oneOf(r, "phase", l.Phase, Isotropic, Rayleigh, HenyeyGreenstein, Draine, JendersieDEon, WaterMolecular, FournierForand, Tabulated)
	r.strictlyBetween("g", -1, 1, l.G)
	r.notNegative("alpha", l.Alpha)
	r.between("depolarization", 0, 1, l.Depolarization)
	switch l.Phase {
	case JendersieDEon:
		r.positive("diameter", l.Diameter)
		r.require(l.Diameter <= 50, "diameter", "the fit ends at 50 micrometres, and this is %g", l.Diameter)
	case FournierForand:
		r.strictlyBetween("backscatter", 0, 0.5, l.Backscatter)
	case Tabulated:
		r.phaseTable(l.Table)
	}
}

func (r rules) phaseTable(table []PhaseSample) {
	r.require(len(table) >= 2, "table", "needs at least two rows of degrees and value")
	var sum Color
	for i, row := range table {
		at := r.item("table", i)
		at.between("angle", 0, 180, row.Angle)
		at.require(i == 0 || row.Angle > table[i-1].Angle, "angle", "angles must rise from each row to the next")
		at.notNegative("value", row.Value.parts()...)
		sum = sum.Add(row.Value)
	}
	r.require(min(sum.R, sum.G, sum.B) > 0, "table", "is zero at every angle")
}

// listedMaterials marks them all first, so that each is blamed under its own
// name and not under a mask that uses it.
func (r rules) listedMaterials(materials []*Material) {
	for _, m := range materials {
		r.first(m)
	}
	for _, m := range materials {
		r.in("materials").in(m.Name).materialValues(m)
	}
}

func (r rules) material(m *Material) {
	if m != nil && r.first(m) {
		r.materialValues(m)
	}
}

func (r rules) materialValues(m *Material) {
	r.numbers(m)
	r.require(m.IOR != 0 || m.Alpha != 0, "ior", "is 0, and so is alpha; in Go, start from scene.NewMaterial")
	r.positive("ior", m.IOR)
	r.between("base_color", 0, 1, m.BaseColor.parts()...)
	r.between("metallic", 0, 1, m.Metallic)
	r.between("roughness", 0, 1, m.Roughness)
	r.between("specular", 0, 1, m.Specular)
	r.notNegative("specular_color", m.SpecularColor.parts()...)
	r.between("transmission", 0, 1, m.Transmission)
	r.between("alpha", 0, 1, m.Alpha)
	oneOf(r, "alpha_mode", m.AlphaMode, AlphaBlend, AlphaMask, AlphaOpaque)
	r.notNegative("alpha_cutoff", m.AlphaCutoff)
	r.notNegative("emission", m.Emission.parts()...)
	r.between("clearcoat", 0, 1, m.Clearcoat)
	r.between("clearcoat_roughness", 0, 1, m.ClearcoatRoughness)
	r.between("film", 0, 1, m.Film)
	r.notNegative("film_thickness", m.FilmThickness)
	if m.Film > 0 {
		r.positive("film_ior", m.FilmIOR)
	}
	r.in("medium").medium(m.Medium)

	r.texture("base_color_texture", m.BaseColorTexture)
	r.texture("metallic_roughness_texture", m.MetallicRoughnessTexture)
	r.texture("specular_texture", m.SpecularTexture)
	r.texture("specular_color_texture", m.SpecularColorTexture)
	r.texture("transmission_texture", m.TransmissionTexture)
	r.texture("emission_texture", m.EmissionTexture)
	r.texture("normal_texture", m.NormalTexture)
	r.texture("clearcoat_texture", m.ClearcoatTexture)
	r.texture("clearcoat_roughness_texture", m.ClearcoatRoughnessTexture)
	r.texture("clearcoat_normal_texture", m.ClearcoatNormalTexture)

	r.count("masks", len(m.Masks), MaxMasks)
	for i, mask := range m.Masks {
		at := r.item("masks", i)
		at.pattern(mask.Pattern)
		at.require(mask.Material != nil, "", "needs a material to blend to")
		at.between("threshold", 0, 1, mask.Threshold)
		at.notNegative("softness", mask.Softness)
		at.in("material").material(mask.Material)
	}
	r.count("bumps", len(m.Bumps), MaxBumps)
	for i, bump := range m.Bumps {
		r.item("bumps", i).pattern(bump.Pattern)
	}
}

func (r rules) pattern(p Pattern) {
	r.require(p.Type != "", "", "needs a type: noise, tiles, ring or ripples")
	oneOf(r, "type", p.Type, PatternNoise, PatternTiles, PatternRing, PatternRipples)
	oneOf(r, "clock", p.Clock, SceneClock, AtmosphereClock)
	r.notNegative("frequency", p.Frequency)
	r.notNegative("radius", p.Radius)
	if p.Type == PatternTiles || p.Type == PatternRing {
		r.positive("width", p.Width)
	}
}

func (r rules) texture(key string, t *Texture) {
	if t == nil {
		return
	}
	r = r.in(key)
	r.require(t.Image != nil, "", "needs an image")
	r.in("image").image(t.Image)
	r.count("uv", t.UV, 1)
	oneOf(r, "wrap_u", t.WrapU, WrapRepeat, WrapClamp, WrapMirror)
	oneOf(r, "wrap_v", t.WrapV, WrapRepeat, WrapClamp, WrapMirror)
}

func (r rules) image(m *Image) {
	if m == nil {
		return
	}
	r.require(m.Width > 0 && m.Height > 0, "", "has no pixels: it is %d x %d", m.Width, m.Height)
	r.require(len(m.Bytes) == 0 || len(m.Floats) == 0, "", "has both bytes and floats")
	values := len(m.Bytes) + len(m.Floats)
	r.require(float64(values) == 4*float64(m.Width)*float64(m.Height), "", "has %d values, not 4 for each of %d x %d pixels", values, m.Width, m.Height)
}
