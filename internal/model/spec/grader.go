package spec

// Grader is a program of a Kattis package that gives a group of tests its verdict and score.
type Grader struct {
	Program Program     `json:"program"`
	Root    GraderGroup `json:"root"`
}

// GraderGroup is a folder of tests, or with a Test only that one.
type GraderGroup struct {
	Test string `json:"test,omitempty"`
	// Own says that the package's program grades it. Otherwise the format's default grader does.
	Own   bool     `json:"own,omitempty"`
	Flags []string `json:"flags,omitempty"`
	// Stops leaves out the parts after the first that is rejected.
	Stops bool `json:"stops,omitempty"`
	// RejectScore is that of a test of its own that fails.
	RejectScore float64       `json:"reject_score,omitempty"`
	Parts       []GraderGroup `json:"parts,omitempty"`
}
