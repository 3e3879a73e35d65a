// Package extension holds the test that adds a kind of problem and a set of rules from its own files, and
// uses both through the API and the pages. It is a package by itself, so that no other test sees the two.
package extension
