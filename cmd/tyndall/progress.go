package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// logEvery is the time between lines of progress where there is no terminal, as in a farm's log.
const logEvery = 15 * time.Second

// progress shows how far a job is and how long it has left. Failures to show it are not worth ending a job for.
type progress struct {
	out io.Writer
	bar *progressbar.ProgressBar // nil without a terminal

	started, logged time.Time
	head            float64 // what a checkpoint had already done, or -1 before the first report
}

const barSteps = 1000

func newProgress(out io.Writer, quiet bool) *progress {
	if quiet {
		out = io.Discard
	}
	p := &progress{out: out, started: time.Now(), logged: time.Now(), head: -1}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(32), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

// show takes the share that is done, from 0 to 1.
func (p *progress) show(done float64) {
	if p.head < 0 {
		p.head = done
	}
	elapsed := time.Since(p.started)
	text := elapsed.Round(time.Second).String()
	if gained := done - p.head; gained > 1e-5 {
		text += fmt.Sprintf(", %v left", time.Duration(float64(elapsed)*(1-done)/gained).Round(time.Second))
	}
	switch {
	case p.bar != nil:
		p.bar.Describe(text)
		_ = p.bar.Set(min(int(done*barSteps), barSteps-1))
	case time.Since(p.logged) >= logEvery:
		p.logged = time.Now()
		_, _ = fmt.Fprintf(p.out, "%3.0f%% after %s\n", 100*done, text)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
