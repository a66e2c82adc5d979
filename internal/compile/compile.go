// Package compile turns a scene into the kernel's flat tables. Its subpackages each build one table and keep what is
// costly between calls, so that an edit rebuilds only what it touches.
package compile

import (
	"context"
	"slices"

	"github.com/tyndall-render/tyndall/internal/compile/lights"
	"github.com/tyndall-render/tyndall/internal/compile/materials"
	"github.com/tyndall-render/tyndall/internal/compile/media"
	"github.com/tyndall-render/tyndall/internal/compile/refractors"
	"github.com/tyndall-render/tyndall/internal/compile/spectra"
	"github.com/tyndall-render/tyndall/internal/compile/trees"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/shape"
	"github.com/tyndall-render/tyndall/internal/sky"
	"github.com/tyndall-render/tyndall/scene"
)

// Compiler compiles scenes, one at a time. Its zero value is ready.
type Compiler struct {
	shapes     shape.Cache
	trees      trees.Builder
	materials  materials.Builder
	media      media.Builder
	refractors refractors.Builder
	lights     lights.Builder
	sky        sky.Cache
	meshBounds map[*scene.Mesh]scene.Box
	plain      *scene.Material // for shapes that have none
}

// Compiled is a scene at one time. Aim it before running it.
type Compiled struct {
	Tables *table.Scene
	// Origin is the point of the world that the kernel's coordinates count from.
	Origin   scene.Vec
	Objects  []Object                 // in the order of Tables.Geometry.Objects
	Media    map[uint32]*scene.Medium // by their places in Tables.Media.List
	Warnings []string
	Summary  Summary
	// Unsampled says, by the name of an aimed sensor, why no path can find some of its light.
	Unsampled map[string]string

	scene   *scene.Scene
	flat    scene.Flat
	skySun  int              // the place among flat.Lights that the physical sky's sun has, if it is up
	spectra *spectra.Builder // nil unless the scene is spectral
	time    float64
	scale   float64        // the size of the scene's finer shapes, in metres
	job     table.Job      // what every aim has in common
	warned  map[string]int // warnings so far, by kind
}

// Summary counts what a scene holds.
type Summary struct {
	Shapes, Triangles, Solids, Materials, Media, Volumes int
	Lights, EmissiveTriangles                            int
	Bounds                                               scene.Box
	// ResolvedSlopes holds, for each windy sea, the share of Cox and Munk's slope variance that its mesh resolves.
	ResolvedSlopes []float64
}

// Compile validates a scene and compiles it at a time on its clock.
func (c *Compiler) Compile(ctx context.Context, s *scene.Scene, time float64) (*Compiled, error) {
	return c.compile(ctx, s, time, false)
}

// CompilePreview is Compile without the tables that only paths read, the media's cells and the refractors.
// In an animation those take longer to build than the rest of a frame.
func (c *Compiler) CompilePreview(ctx context.Context, s *scene.Scene, time float64) (*Compiled, error) {
	return c.compile(ctx, s, time, true)
}

func (c *Compiler) compile(ctx context.Context, s *scene.Scene, time float64, preview bool) (*Compiled, error) {
	s, err := posed(s, time)
	if err != nil {
		return nil, err
	}
	flat := s.Flatten(time)
	environment, sun := c.sky.Resolve(s.Environment, time)
	flat.Lights = append(flat.Lights, sun...)
	if err := checkWaves(&flat); err != nil {
		return nil, err
	}
	out := &Compiled{Tables: &table.Scene{}, scene: s, flat: flat, time: time}
	if out.skySun = len(flat.Lights) - len(sun); s.IsSpectral() && !preview {
		if err := out.beginSpectra(); err != nil {
			return nil, err
		}
	}
	out.Objects = c.tessellate(flat.Shapes, time)
	if !preview {
		if err := roughen(out.Objects, flat.Shapes); err != nil {
			return nil, err
		}
	}
	out.Origin, out.scale = chooseOrigin(s, time, out.Objects, flat.Volumes)
	for i := range out.Objects {
		toKernel := scene.Translation(out.Origin.Scale(-1))
		o := &out.Objects[i]
		o.ToWorld, o.Placement = toKernel.Mul(o.ToWorld), toKernel.Mul(o.Placement)
	}
	c.fillGlass(out)
	solids, err := c.rankSolids(out)
	if err != nil {
		return nil, err
	}
	for i := range out.Objects {
		c.addShadingFrames(&out.Objects[i], flat.Shapes[out.Objects[i].Shape].Shape)
	}
	if err := c.buildSurfaces(ctx, out, solids); err != nil {
		return nil, err
	}
	c.media.Unbounded, c.media.Spectra = preview, out.spectra
	if err := c.buildMedia(ctx, out, solids); err != nil {
		return nil, err
	}
	c.buildLights(out, flat.Lights, &environment)
	if !preview {
		out.markChainable(solids)
		if err := c.buildRefractors(out); err != nil {
			return nil, err
		}
	}
	c.shapes.Sweep()
	out.chooseTechniques(flat.Volumes)
	if out.spectra != nil {
		out.finishSpectra()
		out.warnOfCrossings(solids)
	}
	out.markSeas()
	out.warnOfTrappedLight(flat.Lights)
	out.warnOfSpectra(flat.Lights)
	out.summarize(flat)
	out.Retarget()
	return out, ctx.Err()
}

// posed validates a scene, and then what its animations and numbered files make of it at a time.
func posed(s *scene.Scene, time float64) (*scene.Scene, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	now, err := s.Posed(time)
	if err == nil && now != s {
		err = now.Validate()
	}
	return now, err
}

// buildSurfaces builds the geometry and the materials.
func (c *Compiler) buildSurfaces(ctx context.Context, out *Compiled, solids []solid) error {
	list := out.scene.AllMaterials()
	index := make(map[*scene.Material]uint32, len(list))
	for i, m := range list {
		index[m] = uint32(i)
	}
	for _, o := range out.Objects {
		if _, listed := index[o.Material]; !listed { // the default, or one that was made for this object
			index[o.Material], list = uint32(len(list)), append(list, o.Material)
		}
	}
	placed, uses := make([]trees.Object, len(out.Objects)), make([]materials.Use, len(out.Objects))
	for i, o := range out.Objects {
		placed[i] = trees.Object{
			Mesh: o.Mesh, Plane: o.Mesh == nil, Period: o.Period, ToWorld: o.ToWorld, ToShape: o.toShape,
			Material: index[o.Material], Solid: o.Solid, Dense: isDense(&o),
		}
		uses[i] = materials.Use{Material: index[o.Material], Mesh: o.Mesh, Placement: o.Placement}
		uses[i].HasTwins = o.Material.SingleSided && !o.isEndless() && c.shapes.HasTwins(o.Mesh)
	}
	geometry, err := c.trees.Build(ctx, placed)
	if err != nil {
		return err
	}
	shading, err := c.materials.Build(list, uses, out.time, out.scene.Atmosphere.At(out.time))
	if err != nil {
		return err
	}
	sc := out.Tables
	if out.spectra != nil {
		out.addMaterialSpectra(list, &shading.Shading)
	}
	sc.Geometry, sc.Shading = geometry.Geometry, shading.Shading
	geometry.Mark(&sc.Features)
	shading.Mark(&sc.Features)
	sc.Features.Solids = len(solids) > 1
	for i, s := range solids {
		sc.Geometry.Solids[i].IOR, sc.Geometry.Solids[i].Index = s.ior, s.index
		sc.Geometry.Solids[i].Dispersion = s.dispersion
	}
	out.warnOfTies(solids)
	out.warnOfLayers()
	c.warnOfCoincidence(out, &geometry)
	return nil
}

func (c *Compiler) buildMedia(ctx context.Context, out *Compiled, solids []solid) error {
	held := make([]*scene.Medium, len(solids))
	for i, s := range solids {
		held[i] = s.medium
	}
	built, err := c.media.Build(ctx, out.scene, held, out.Origin, out.time)
	if err != nil {
		return err
	}
	sc := out.Tables
	out.Media = make(map[uint32]*scene.Medium, len(built.Index))
	for medium, i := range built.Index {
		out.Media[i] = medium
	}
	for i, medium := range held {
		sc.Geometry.Solids[i].Medium = table.None
		if medium != nil {
			sc.Geometry.Solids[i].Medium = built.Index[medium]
		}
	}
	if out.spectra != nil {
		if err := built.AddSpectra(out.spectra, sc.Geometry.Solids); err != nil {
			return err
		}
		sc.Features.Inelastic = len(out.spectra.Tables.Shifts) > 0
	}
	sc.Media, out.Warnings = built.Tables, append(out.Warnings, built.Warnings...)
	built.SetFeatures(&sc.Features)
	return nil
}

func (c *Compiler) buildLights(out *Compiled, placed []scene.Light, environment *scene.Environment) {
	sc := out.Tables
	var emitters []lights.Emitter
	for i, o := range out.Objects {
		sc.Geometry.Objects[i].FirstRun = table.None
		// An endless surface cannot be sampled by area; paths still meet it.
		e := out.emissionOf(i)
		if e.Max() > 0 && !o.isEndless() {
			shared := o.isSphere || sc.Geometry.Objects[i].Placing == table.Instanced
			emitters = append(emitters, lights.Emitter{
				Object: uint32(i), Radiance: (e.R + e.G + e.B) / 3, Shared: shared, Mesh: o.Mesh,
			})
			if texture := o.Material.EmissionTexture; texture != nil {
				emitters[len(emitters)-1].Image = texture.Image
			}
		}
		sc.Features.Emissive = sc.Features.Emissive || e.Max() > 0
	}
	indexAt := func(p vec.V3) table.IndexID {
		words := out.inside(p)
		return medium.Index(sc, &medium.Stack{A: words[0]})
	}
	placed = slices.Clone(placed)
	if out.spectra != nil {
		defer out.spectralLights(placed, environment, &c.sky).apply(sc)
	} else {
		colorLines(placed)
	}
	for i := range placed {
		if l := &placed[i]; (l.Type == scene.LightPoint || l.Type == scene.LightSpot) && l.Radius == 0 {
			l.Position = out.offInterfaces(l.Position)
		} else if l.Type == scene.LightBeam {
			l.Position = out.beamStart(l)
		}
	}
	built, firsts := c.lights.Build(sc, placed, environment, emitters, out.Origin, indexAt)
	for i, e := range emitters {
		sc.Geometry.Objects[e.Object].FirstRun = firsts[i]
	}
	sc.Lights = built
	sc.Features.FiniteLights, sc.Features.LightBVH = len(built.BVH) > 0, len(built.BVH) > 1
	sc.Features.SkyImage = len(built.Sky.Texels) > 0
	sc.Features.Discs, sc.Features.Beams = built.Has(table.DiscLight), built.Has(table.BeamLight)
	sc.Features.Profiles, sc.Features.Warps = len(built.Profiles) > 0, len(built.Warps) > 0
	out.warnOfLights(placed)
}

func (c *Compiler) buildRefractors(out *Compiled) error {
	sc := out.Tables
	if len(sc.Lights.List) == 0 {
		return nil
	}
	// With one index throughout, every boundary is invisible.
	if !slices.ContainsFunc(sc.Geometry.Solids, func(s table.Solid) bool { return s.Index != 0 }) {
		return nil
	}
	var objects []refractors.Object
	for i, o := range out.Objects {
		if o.Solid != 0 && sc.Shading.Materials[sc.Geometry.Objects[i].Material].Flags&table.Connectable != 0 {
			objects = append(objects, refractors.Object{
				Mesh: o.Mesh, ToWorld: o.ToWorld, Index: sc.Geometry.Solids[o.Solid].Index, Object: uint32(i),
				Period: o.Period, Chainable: sc.Geometry.Solids[o.Solid].Chainable,
			})
		}
	}
	if len(objects) > 0 {
		sc.Refractors, sc.Features.MNEE = c.refractors.Build(objects), true
	}
	if len(sc.Refractors.Nodes) > table.MaxRefractorNodes {
		return scene.Errorf("", "the smooth solids need %d tree nodes, over the limit of %d; use coarser meshes",
			len(sc.Refractors.Nodes), table.MaxRefractorNodes)
	}
	return nil
}

// chooseTechniques sets the job's limits, and turns on the sampling techniques that this scene can gain from.
func (c *Compiled) chooseTechniques(volumes []scene.PlacedVolume) {
	sc := c.Tables
	limit := func(given *int) uint32 {
		if given == nil {
			return table.None
		}
		return uint32(min(*given, 1<<31))
	}
	c.job = table.Job{
		Channels: 3, MaxBounces: limit(c.scene.Render.MaxBounces), MaxScatters: limit(c.scene.Render.MaxScatters),
	}
	c.job.Importance = c.estimateImportance()
	for _, placed := range volumes {
		switch placed.Volume.Field.Type {
		case scene.FieldGrid, scene.FieldNoise, scene.FieldFilaments, scene.FieldTubes:
			c.job.Heterogeneous = 1
		default:
		}
	}
	hasSun := slices.ContainsFunc(sc.Lights.List[:sc.Lights.Distant], func(l table.Light) bool {
		return l.Kind == table.SunLight
	}) || sc.Lights.Distant == 0 && sc.Lights.Has(table.PointLight) // a lamp then stands in for it
	for _, medium := range sc.Media.List {
		if !medium.Scattering.IsZero() && sc.Features.Media {
			sc.Features.Equiangular = sc.Features.FiniteLights || sc.Lights.Distant > 0 && c.job.Heterogeneous == 0
			sc.Features.SunLobe = sc.Features.SunLobe || hasSun && medium.Peaked != 0
		}
	}
	sc.Features.Exits = sc.Features.MNEE &&
		slices.ContainsFunc(c.job.Importance, func(i table.Importance) bool { return i.HasExits != 0 }) &&
		slices.ContainsFunc(sc.Lights.List, func(l table.Light) bool { return l.IsLamp() })
	sc.Features.RandomWalks = slices.ContainsFunc(c.job.Importance, func(i table.Importance) bool {
		return i.IsPlain != 0
	})
	c.chooseManyLamps()
}

func (c *Compiled) summarize(flat scene.Flat) {
	c.Summary = Summary{
		Shapes: len(flat.Shapes), Solids: len(c.Tables.Geometry.Solids) - 1, Volumes: len(flat.Volumes),
		Lights:    len(flat.Lights),
		Materials: len(c.scene.AllMaterials()), Media: len(c.scene.AllMedia()), Bounds: c.scene.Bounds(c.time),
	}
	for _, placed := range flat.Shapes {
		if placed.Shape.WindSpeed > 0 {
			resolved, whole := shape.ResolvedSlope(placed.Shape)
			c.Summary.ResolvedSlopes = append(c.Summary.ResolvedSlopes, resolved/whole)
		}
	}
	for _, object := range c.Tables.Geometry.Objects {
		c.Summary.Triangles += int(object.Triangles)
		if object.FirstRun != table.None {
			c.Summary.EmissiveTriangles += int(object.Triangles)
		}
	}
}

// Point takes a point of the world to the kernel's coordinates.
func (c *Compiled) Point(p scene.Vec) vec.V3 { return vec.Narrow(p.Sub(c.Origin)) }
