package check

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tyndall-render/tyndall/internal/bake"
	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/scene"
)

// gauge is a run of a job's targets whose mean is read: one probe, one sensor, or some texels.
type gauge struct {
	tables         *table.Scene
	first, targets uint32
}

func whole(tables *table.Scene) gauge { return gauge{tables: tables, targets: table.Replicas} }

func (l *lab) probeAt(s *scene.Scene, position scene.Vec, indirect bool) gauge {
	return whole(l.aim(s, func(c *compile.Compiled) error {
		c.AimProbes([]*scene.Probe{{Position: position}}, indirect)
		return nil
	}))
}

// bakedShape is the name of the shape that a check bakes, into a square of lightmapSide texels.
const (
	bakedShape   = "baked"
	lightmapSide = 8
)

// lightmapOf reads all the texels, of which there are as many as a sensor has replicas.
func (l *lab) lightmapOf(s *scene.Scene, directional, indirect bool) gauge {
	return whole(l.aim(s, func(c *compile.Compiled) error {
		m, err := bake.NewLightmap(l.ctx, s, c, bake.Request{Shapes: []string{bakedShape}, Width: lightmapSide, Height: lightmapSide}, 1)
		if err != nil {
			return err
		}
		if len(m.Tables.Texels) != table.Replicas {
			return errors.New("the shape does not fill its lightmap")
		}
		c.AimTexels(m.Tables, directional, indirect)
		return nil
	}))
}

func (g gauge) texel(x, y uint32) gauge { return gauge{g.tables, y*lightmapSide + x, 1} }

// read returns each colour that the gauge's job sums, from a number of paths under each of several seeds.
func (l *lab) read(g gauge, paths int) []reading {
	colors := make([]reading, table.ProbeHarmonics)
	if l.err == nil {
		l.err = l.device.Load(l.ctx, g.tables)
	}
	if l.err != nil {
		return colors
	}
	channels := int(g.tables.Job.Channels)
	batch := table.Batch{FirstTarget: g.first, Targets: g.targets, Samples: chunkSamples, Chunks: uint32(paths) / chunkSamples / g.targets}
	sums, means := make([]float32, channels*paths/chunkSamples), make([][pictureSeeds]float64, channels)
	for seed := 0; seed < pictureSeeds && l.err == nil; seed++ {
		batch.Seed, l.seed = l.seed, l.seed+1
		stats, err := l.device.Run(l.ctx, batch, sums)
		l.stats.Add(stats)
		l.err = err
		for i, sum := range sums {
			means[i%channels][seed] += float64(sum) / float64(paths)
		}
	}
	for i := range means {
		mean, spread := stat.MeanStdDev(means[i][:], nil)
		colors[i/3].value[i%3], colors[i/3].stderr[i%3] = mean, spread/math.Sqrt(pictureSeeds)
	}
	return colors[:channels/3]
}

// settle records the rows that a function gives, with more paths until their noise is within its limit.
func (l *lab) settle(rowsFrom func(paths int) []Row) {
	const fewest = chunkSamples * table.Replicas
	for paths := fewest; l.err == nil; {
		rows, excess := rowsFrom(paths), 0.0
		for i := range rows {
			rows[i].Paths, excess = paths*pictureSeeds, max(excess, rows[i].Noise()/rows[i].NoiseLimit)
		}
		if !(excess > 1) || paths >= 4*l.mostSamples() {
			l.rows = append(l.rows, rows...)
			return
		}
		paths = fewest * int(math.Ceil(float64(paths)*min(8, 1.5*excess*excess)/fewest))
	}
}

// expectColors holds the green of a gauge's colours to values. The first is a row. The others may be zero, so their
// row is the worst difference, as a share of the first.
func (l *lab) expectColors(name string, g gauge, want []float64, p precision) {
	l.settle(func(paths int) []Row {
		got := l.read(g, paths)
		rows := []Row{l.row(name, want[0], got[0].value[1], got[0].stderr[1], p)}
		var others []Row
		for k := 1; k < len(want); k++ {
			others = append(others, l.row(name+": the other harmonics", 0, (got[k].value[1]-want[k])/want[0], got[k].stderr[1]/want[0], p))
		}
		if len(others) > 0 {
			rows = append(rows, worstOf(others))
		}
		return rows
	})
}

// expectSame holds the first colour of one gauge to that of another.
func (l *lab) expectSame(name string, a, b gauge, p precision) {
	l.settle(func(paths int) []Row {
		got, want := l.read(a, paths)[0], l.read(b, paths)[0]
		row := l.row(name, want.value[1], got.value[1], math.Hypot(got.stderr[1], want.stderr[1]), p)
		if row.Expected == 0 {
			row.NoiseLimit = -1 // two dark scenes show nothing
		}
		return []Row{row}
	})
}

// expectDark allows no light at all in any colour.
func (l *lab) expectDark(name string, g gauge) {
	lit := func(r reading) bool { return r.value != [3]float64{} }
	l.affirm(name, !slices.ContainsFunc(l.read(g, 1<<12), lit))
}
