package farm

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tyndall-render/tyndall/scene"
)

// Limits of Open Job Description's schema 2023-09.
const (
	mostParameters = 50
	longestValue   = 1024
	longestName    = 128
)

type template struct {
	Version    string      `json:"specificationVersion"`
	Name       string      `json:"name"`
	Parameters []parameter `json:"parameterDefinitions"`
	Steps      []step      `json:"steps"`
}

type parameter struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	Default    string `json:"default"`
	ObjectType string `json:"objectType,omitempty"`
	DataFlow   string `json:"dataFlow,omitempty"`
}

type object = map[string]any

type step struct {
	Name         string   `json:"name"`
	Dependencies []object `json:"dependencies,omitempty"`
	Space        object   `json:"parameterSpace,omitempty"`
	Script       object   `json:"script"`
}

// OpenJD returns the job as an Open Job Description template, in JSON. Folders are PATH parameters,
// so a farm can map them and carry their files.
func (j *Job) OpenJD() ([]byte, error) {
	t := &template{Version: "jobtemplate-2023-09", Parameters: []parameter{
		{Name: "Tyndall", Type: "STRING", Default: "tyndall"},
		{"SceneFolder", "PATH", filepath.Dir(j.Scene), "DIRECTORY", "IN"},
	}}
	for _, path := range j.Outputs {
		t.addOutputFolder(filepath.Dir(path))
	}
	name := []rune(j.Name)
	t.Name = "Tyndall: " + t.text(string(name[:min(len(name), longestName-len("Tyndall: "))]))
	if j.Shards == 0 {
		t.Steps = []step{{Name: "Render", Space: space("Frame", j.FirstFrame, j.LastFrame), Script: script(j.renderArguments(t, "{{Task.Param.Frame}}"))}}
	} else {
		t.Steps = []step{
			{Name: "Render", Space: space("Shard", 0, j.Shards-1), Script: script(j.renderArguments(t, "{{Task.Param.Shard}}"))},
			{Name: "Merge", Dependencies: []object{{"dependsOn": "Render"}}, Script: script(slices.Concat([]string{"merge"}, j.parts(t), j.outputArguments(t)))},
		}
	}
	for _, word := range slices.Concat(j.Flags, j.Outputs, []string{j.Scene}) {
		if strings.ContainsFunc(word, unicode.IsControl) || !utf8.ValidString(word) || utf8.RuneCountInString(word) > longestValue {
			return nil, scene.Errorf("", "Open Job Description takes only text of up to %d characters with no control codes, not %q", longestValue, word)
		}
	}
	if len(t.Parameters) > mostParameters {
		return nil, scene.Errorf("", "the template needs %d parameters, and Open Job Description allows %d", len(t.Parameters), mostParameters)
	}
	text, err := json.MarshalIndent(t, "", "  ")
	return append(text, '\n'), err
}

func space(name string, first, last int) object {
	return object{"taskParameterDefinitions": []object{{"name": name, "type": "INT", "range": fmt.Sprintf("%d-%d", first, last)}}}
}

// script asks for SIGTERM before SIGKILL, so that a cancelled task saves its work.
func script(arguments []string) object {
	return object{"actions": object{"onRun": object{
		"command": "{{Param.Tyndall}}", "args": arguments, "cancelation": object{"mode": "NOTIFY_THEN_TERMINATE"},
	}}}
}

func (t *template) find(kind, value string) int {
	return slices.IndexFunc(t.Parameters, func(p parameter) bool { return p.Type == kind && p.Default == value })
}

// addOutputFolder marks a folder as read as well as written, since the merge reads the shards' parts from it.
func (t *template) addOutputFolder(path string) {
	if i := t.find("PATH", path); i >= 0 {
		t.Parameters[i].DataFlow = "INOUT"
		return
	}
	name := fmt.Sprintf("OutputFolder%d", len(t.Parameters)-1)
	t.Parameters = append(t.Parameters, parameter{name, "PATH", path, "DIRECTORY", "INOUT"})
}

func (t *template) folder(path string) string { return t.reference(t.find("PATH", path)) }

// text moves a word with braces into a parameter, since a format string has no way to escape them.
func (t *template) text(word string) string {
	if !strings.ContainsAny(word, "{}") {
		return word
	}
	if t.find("STRING", word) < 0 {
		t.Parameters = append(t.Parameters, parameter{Name: fmt.Sprintf("Text%d", len(t.Parameters)), Type: "STRING", Default: word})
	}
	return t.reference(t.find("STRING", word))
}

func (t *template) reference(i int) string { return "{{Param." + t.Parameters[i].Name + "}}" }
