package examples

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kindling/kindling/07-dag/rdd"
	"github.com/kindling/kindling/internal/cli"
)

type point = []float64

// A total is the sum of some points, and how many they are.
type total struct {
	sum   point
	count int
}

func (t total) with(p point) total     { return total{add(t.sum, p), t.count + 1} }
func (t total) plus(other total) total { return total{add(t.sum, other.sum), t.count + other.count} }

func (t total) mean() point {
	mean := make(point, len(t.sum))
	for d, sum := range t.sum {
		mean[d] = sum / float64(t.count)
	}
	return mean
}

const rounds = 10

// KMeans reads points, as lines of numbers, and prints K centres after ten rounds. It starts from the first K points.
// The points are parsed once and cached; a round reads the cache and shuffles K totals for each partition.
func KMeans(ctx context.Context, env Env) error {
	k, err := cli.Number("K", env.Args[1], 1, 100_000)
	if err != nil {
		return err
	}
	lines := env.TextFile(env.Args[0])
	announce(lines)
	centres, err := rdd.ParseLines(lines, rdd.BindTry(0, parsePoint)).Take(ctx, k)
	if err != nil {
		return err
	}
	if len(centres) < k {
		return fmt.Errorf("%s has %d points, fewer than K", env.Args[0], len(centres))
	}
	points := rdd.ParseLines(lines, rdd.BindTry(len(centres[0]), parsePoint)).Cache()
	if _, err := points.Take(ctx, k); err != nil { // The first centres must have the same length too.
		return err
	}

	for range rounds {
		if err := moveCentres(ctx, points, centres); err != nil {
			return err
		}
	}
	return printPoints(centres)
}

// moveCentres is one round: it moves each centre to the mean of the points that are nearest to it, if there are any.
func moveCentres(ctx context.Context, points rdd.RDD[point], centres []point) error {
	byCentre := rdd.KeyBy(points, rdd.Bind(centres, nearest))
	totals, err := rdd.AggregateByKey(byCentre, total{sum: make(point, len(centres[0]))}, total.with, total.plus).Collect(ctx)
	for _, t := range totals {
		centres[t.Key] = t.Value.mean()
	}
	return err
}

func printPoints(centres []point) error {
	for _, centre := range centres {
		if err := cli.Result("%s", strings.Trim(fmt.Sprint(centre), "[]")); err != nil {
			return err
		}
	}
	return nil
}

// nearest returns the index of the centre that is nearest to a point, and of the first if several are.
func nearest(centres []point, p point) (best int) {
	least := math.Inf(1)
	for i, centre := range centres {
		distance := 0.0
		for d, x := range centre[:len(p)] {
			distance += (p[d] - x) * (p[d] - x)
		}
		if distance < least {
			best = i
		}
		least = min(least, distance) // Inside the if, this would need a branch, which the processor often guesses wrong.
	}
	return best
}

func add(sum, p point) point {
	for d, x := range p {
		sum[d] += x
	}
	return sum
}

// parsePoint reads a point that has the given number of dimensions, or any number for 0.
func parsePoint(dimensions int, line string) (point, error) {
	p := make(point, 0, dimensions)
	for word := range rdd.Words(line) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("%.40q is not a number", word)
		}
		p = append(p, x)
	}
	if dimensions > 0 && len(p) != dimensions {
		return nil, fmt.Errorf("the point has %d numbers, and the first has %d", len(p), dimensions)
	}
	return p, nil
}
