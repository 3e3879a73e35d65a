// Package chaos holds the test that breaks each part of a cluster under load. make chaos runs it
// with many seeds.
package chaos
