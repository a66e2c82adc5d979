package farm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tyndall-render/tyndall/scene"
)

// mostTasks keeps a sequence's array within Slurm's default MaxArraySize. Longer ones give a task several frames.
const mostTasks = 1000

// shell spells words for a POSIX shell.
type shell struct{}

var plainWord = regexp.MustCompile(`^[\w./=:,+@%-]+$`)

func (shell) text(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (s shell) folder(path string) string { return s.text(path) }

func (s shell) line(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = s.text(word)
	}
	return strings.Join(quoted, " ")
}

// A task that crashes or is killed is tried again on the spot, from its checkpoint. One that Slurm itself stops gets
// SIGTERM, saves and exits 75, and carries on if it is requeued; the trap makes the shell wait for that.
const taskScript = `#!/bin/sh
trap 'exit 75' TERM
%sfor try in 1 2 3; do
  %s
  status=$?
  case $status in 0 | 2 | 75) break ;; esac
done
exit $status
`

// slurmArray returns sbatch's options and script for the renders.
func (j *Job) slurmArray() (options []string, script string) {
	var sh shell
	tasks, task, setup := j.Shards, `"$SLURM_ARRAY_TASK_ID"`, ""
	if j.Shards == 0 {
		frames := j.LastFrame - j.FirstFrame + 1
		each := (frames + mostTasks - 1) / mostTasks
		tasks, task = (frames+each-1)/each, `"$first-$last"`
		setup = fmt.Sprintf("first=$((%d + %d * SLURM_ARRAY_TASK_ID))\nlast=$((first + %d < %d ? first + %[3]d : %[4]d))\n",
			j.FirstFrame, each, each-1, j.LastFrame)
	}
	options = []string{"--job-name=" + j.Name, "--array=0-" + strconv.Itoa(tasks-1), "--requeue", "--open-mode=append"}
	words := append([]string{sh.text(j.Command)}, j.renderArguments(sh, task)...)
	if j.Threads > 0 {
		options = append(options, "--cpus-per-task="+strconv.Itoa(j.Threads))
	} else {
		words = append(words, `--threads="${SLURM_CPUS_ON_NODE:-0}"`)
	}
	return options, fmt.Sprintf(taskScript, setup, strings.Join(words, " "))
}

// slurmMerge returns sbatch's options, all but the dependency, and the script for the merge.
func (j *Job) slurmMerge() (options []string, script string) {
	var sh shell
	return []string{"--job-name=" + j.Name + "-merge", "--kill-on-invalid-dep=yes"},
		fmt.Sprintf("#!/bin/sh\nset -- \\\n  %s\n%s merge \"$@\" %s && rm -- \"$@\"\n",
			strings.Join(j.parts(sh), " \\\n  "), sh.text(j.Command), strings.Join(j.outputArguments(sh), " "))
}

// SlurmScript returns a shell script that does what SubmitToSlurm does.
func (j *Job) SlurmScript(extra []string) []byte {
	var sh shell
	end := "END_" + j.Tag // no path holds the hash of itself
	options, script := j.slurmArray()
	text := fmt.Appendf(nil, "#!/bin/sh\nset -e\nsubmit_renders() {\n  sbatch --parsable %s <<'%s'\n%s%[2]s\n}\narray=$(submit_renders)\necho \"$array\"\n",
		sh.line(append(options, extra...)), end, script)
	if j.Shards == 0 {
		return text
	}
	options, script = j.slurmMerge()
	return fmt.Appendf(text, "sbatch --parsable \"--dependency=afterok:${array%%%%;*}\" %s <<'%s'\n%s%[2]s\n", sh.line(append(options, extra...)), end, script)
}

// SubmitToSlurm submits the job array and the merge that depends on it, with extra options for sbatch.
// It returns their job numbers, one to a line.
func (j *Job) SubmitToSlurm(ctx context.Context, extra []string) ([]byte, error) {
	options, script := j.slurmArray()
	array, err := sbatch(ctx, slices.Concat(options, extra), script)
	if err != nil || j.Shards == 0 {
		return []byte(array + "\n"), err
	}
	options, script = j.slurmMerge()
	merge, err := sbatch(ctx, slices.Concat([]string{"--dependency=afterok:" + array}, options, extra), script)
	if err != nil {
		return nil, fmt.Errorf("the shards are job %s, but their merge was refused: %w", array, err)
	}
	return []byte(array + "\n" + merge + "\n"), nil
}

func sbatch(ctx context.Context, options []string, script string) (job string, err error) {
	cmd := exec.CommandContext(ctx, "sbatch", append([]string{"--parsable"}, options...)...)
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), &complaint
	answer, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", scene.Errorf("", "there is no sbatch here: submit from a Slurm login node, or see the script with --dry-run")
	}
	if err != nil {
		return "", fmt.Errorf("sbatch: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	job, _, _ = strings.Cut(strings.TrimSpace(string(answer)), ";") // a cluster's name may follow
	return job, nil
}
