// Package architecture holds the source to what docs/architecture.md says of it, where no linter can.
package architecture
