package table

// Features selects the kernel's code. On the GPU each is a constant, so the driver drops the code that is not needed.
//
// A field with no tag says what the scene has, and setting one that the scene lacks changes no bit of a result.
// A technique changes the samples but not their mean. A job's fields say what is computed.
type Features struct {
	// Geometry.
	Instances bool // some meshes are placed by a transform
	Touching  bool // some interface coincides with another face
	Ocean     bool
	Culling   bool // some faces are single-sided, or the camera has a near or a far plane
	Lens      bool // the camera is a fisheye, or distorts

	// Shading.
	Textures     bool // some material varies from point to point
	Images       bool // by an image or by vertex colours
	Patterns     bool // by masks or bumps
	Film         bool
	Sheen        bool
	Brushed      bool // some microfacets are anisotropic
	Turned       bool // a coat or a sheen may cover a metal or a sheet
	Additive     bool // some material has a model other than glTF's
	Glossy       bool // some material is more than Lambert or a plain interface
	Transparent  bool // a shadow ray may pass a surface: a solid's boundary, a hole or a thin sheet
	Solids       bool
	TintedSolids bool // some solid's boundary may have a specular weight or colour other than 1
	Gaussian     bool // some boundary's microfacets have Gaussian slopes

	// Media.
	Media         bool // a solid holds a medium, or there is a volume
	Volumes       bool
	VolumeBVH     bool // there are several
	Heterogeneous bool // some volume has a field, a fade or a glow
	Grids         bool
	Procedural    bool // some field is noise, filaments or tubes
	Mixed         bool // a volume may overlap another, or the medium of a solid
	Glow          bool // some medium or volume emits
	PhaseTables   bool
	Draine        bool // some lobe is Draine's, or molecular

	// Lights.
	FiniteLights bool // there are lights at a finite distance
	LightBVH     bool // there are several
	Emissive     bool // some of them are triangles
	SkyImage     bool
	Discs        bool
	Profiles     bool // some point or spot has a measured profile
	Warps        bool // some triangles are sampled by their emission's texture
	Beams        bool // they do not count among the finite lights

	MNEE        bool `feature:"technique"` // there is a delta interface to connect through
	Equiangular bool `feature:"technique"` // thin media are worth a connection of their own along a ray
	ManyLamps   bool `feature:"technique"` // with Equiangular: Job.Lamps applies, and rays pick among the lamps
	SunLobe     bool `feature:"technique"` // a sun, or else a lamp, shines on a sharply peaked phase function
	Glitter     bool `feature:"technique"` // a distant light shines on a rough sea, and Job.Sea applies
	Exits       bool `feature:"technique"` // with MNEE: a lamp with a size shines on a solid that HasExits
	RandomWalks bool `feature:"technique"` // some solid IsPlain
	Guiding     bool `feature:"technique"` // Scene.Guide applies
	Shade       bool `feature:"technique"` // with Guiding: Guide.Shade applies
	Rates       bool `feature:"technique"` // Scene.Rates applies
	SunGrid     bool `feature:"technique"` // with Rates: Rates.Sun applies, and with Equiangular rays are marched
	Splitting   bool `feature:"technique"` // without Guiding: Rates.Splitting applies
	LightPaths  bool `feature:"technique"` // Scene.Caustics applies, and light paths find the caustics
	Sharp       bool `feature:"technique"` // with LightPaths or Components: some lobe may be sharp
	Chains      bool `feature:"technique"` // with LightPaths: some solid is chainable

	Sensors   bool `feature:"job"` // paths start at Job.Sensors
	FindStack bool `feature:"job"` // paths start in different places, so each must find the solids around it
	Bake      bool `feature:"job"` // with Sensors: Job.Bake applies
	Times     bool `feature:"job"` // paths carry their optical length, and Job.Clock applies
	Cones     bool `feature:"job"` // with Sensors: some sensor is a ConeSensor
	History   bool `feature:"job"` // with Sensors: paths keep their History
	AOV       bool `feature:"job"` // rays report what they see, and no light is traced
	Tallies   bool `feature:"job"` // with Photons: the paths fill Scene.Tallies
	Photons   bool `feature:"job"` // the paths start at the lights, and a Batch's targets are runs of them

	// Wavelengths.
	Spectral   bool `feature:"job"` // a Spectrum's channels are wavelengths, and Scene.Spectra applies
	Dispersive bool `feature:"job"` // with Spectral: some index of refraction varies
	Inelastic  bool `feature:"job"` // with Spectral: some medium shifts wavelengths
	Bands      bool `feature:"job"` // with Spectral: some target keeps bands

	// A picture for compositing.
	Roles        bool `feature:"job"` // Job.Roles applies
	Layers       bool `feature:"job"` // with Roles: paths are sorted for Job.Layers
	Components   bool `feature:"job"` // with Layers: by their lobes too
	GlowGroups   bool `feature:"job"` // with Layers: media emit into several light groups
	FirstSurface bool `feature:"job"` // with AOV: rays stop at glass

	// Preview.
	Preview     bool `feature:"job"` // the device runs preview.Pixel, not paths
	MonteCarlo  bool `feature:"job"` // surfaces sample rectangles and triangles, and use no fitted cosines
	Punctual    bool `feature:"job"` // there is a sun, a point or a spot
	Filled      bool `feature:"job"` // some solid holds a medium
	Shafts      bool `feature:"job"` // surfaces shadow media
	Anisotropic bool `feature:"job"` // media scatter by their own phase functions
	Octaves     bool `feature:"job"` // there are several
}

// ForPhotons returns the features with which a device runs the light paths of a scene that has these.
func (f Features) ForPhotons() Features {
	f.Photons, f.SunLobe, f.Equiangular, f.Glitter = true, false, false, false
	f.Guiding, f.Shade, f.Rates, f.SunGrid, f.Splitting = false, false, false, false, false
	f.Exits, f.RandomWalks = false, false
	return f
}
