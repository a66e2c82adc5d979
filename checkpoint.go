package tyndall

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/tyndall-render/tyndall/internal/film"
	"github.com/tyndall-render/tyndall/internal/fingerprint"
	"github.com/tyndall-render/tyndall/internal/output"
	"github.com/tyndall-render/tyndall/scene"
)

// openRecord gives the run the films of its checkpoint, or an empty one.
func (u *run) openRecord(s *scene.Scene, header film.Header) (err error) {
	u.record, u.saved = &film.Record{Header: header}, time.Now()
	if u.Checkpoint != "" || u.Shard.File != "" {
		if err := output.Check(u.Checkpoint, u.Shard.File); err != nil {
			return err
		}
		if u.record.Header.Job, err = fingerprint.Of(s, u.identity, u.shape.Targets, u.shape.Channels); err != nil {
			return err
		}
		if u.record.Header.Layout, err = json.Marshal(u.layout); err != nil {
			return err
		}
	}
	if u.Checkpoint != "" {
		if err := u.resume(); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	u.record.Films = []*film.Film{film.New(u.shape)}
	return nil
}

func (u *run) resume() error {
	saved, err := film.Load(u.Checkpoint)
	if err != nil {
		return asInput(err)
	}
	why := u.record.Header.Differs(&saved.Header)
	switch {
	case why != "":
	case saved.Header.Shard != u.Shard.Index:
		why = fmt.Sprintf("it is shard %d's, not shard %d's", saved.Header.Shard, u.Shard.Index)
	case saved.Films[0].Targets != u.shape.Targets || saved.Films[0].Channels != u.shape.Channels:
		why = "it has another size"
	case u.shape.Variance && !saved.Films[0].Variance:
		why = "it was begun with no error to reach, and so keeps no variance"
	case len(saved.Films) > 1 && (u.survey == nil || saved.Films[1].Shape != u.survey.shape):
		why = "it has other passes"
	default:
		u.record.Films = saved.Films
		return nil
	}
	return scene.Errorf(u.Checkpoint, "this is another job's checkpoint: %s. Remove it, or name another file", why)
}

func (u *run) save(path string) error {
	if err := u.record.Save(path); err != nil {
		return fmt.Errorf("saving the work to %s: %w", path, err)
	}
	u.saved = time.Now()
	return nil
}

// asInput marks the errors of reading a record that no retry will mend.
func asInput(err error) error {
	if errors.Is(err, film.ErrUnusable) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return &scene.Error{Err: err}
	}
	return err
}
