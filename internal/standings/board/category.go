package board

// ByCategory groups items that have a category. Groups, and the items in each, keep the order in
// which they first appear.
func ByCategory[T any](items []T, categoryOf func(T) string) (groups [][]T) {
	places := map[string]int{}
	for _, item := range items {
		place, known := places[categoryOf(item)]
		if !known {
			place, groups = len(groups), append(groups, nil)
			places[categoryOf(item)] = place
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}
