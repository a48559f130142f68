// Steps the strips of an arena that are awake. The lanes are consecutive rows, so one pattern fills them,
// and the rows above and below are loads at another address. make_kernel.hpp says what `Isa` supplies.
#pragma once

#include <type_traits>

#include "kernel/arena.hpp"
#include "kernel/sweeps.hpp"

namespace tilelife::kernel {

// What half a strip wakes, given a bit for each byte of its rows that changed. There is a byte for the band
// to the west, its own and that to the east, with bits for the strips above and below the half.
struct WakeTable {
  std::uint32_t strips_near[256] = {};

  // The outer bytes of a row hold just the cells that the next band can feel, and half a strip likewise.
  constexpr WakeTable() {
    static_assert(2 * kArenaHalo == kStripRows);
    for (unsigned bytes = 1; bytes < 256; ++bytes)
      strips_near[bytes] = 0b11 * ((bytes & 1) | 1U << 8 | bytes >> 7 << 16);
  }
};
inline constexpr WakeTable kWakeTable;

template <class Isa>
class ArenaStepper {
  using V = typename Isa::Vector;
  static constexpr int kLanes = Isa::kLanes;

 public:
  explicit ArenaStepper(Arena& arena)
      : arena_(arena), even_(arena.planes[0].words), odd_(arena.planes[1].words) {}

  void run(const Program& program, int passes, int generations) {
    const auto run_by = [&](const auto& sweep) __attribute__((always_inline)) {
      for (; passes > 0 && begin_pass(); --passes) {
        for (int left = generations - 2;; left -= 2) {
          sweep(even_, odd_, Store{});
          if (left == 0) break;
          sweep(odd_, even_, Store{});
        }
        sweep(odd_, even_, StoreAndWake{arena_.awake.bands});
      }
    };
    const bool counted = with_counting_logic<V>(
        program, [&](const auto& logic) __attribute__((always_inline)) {
          run_by([&](const Word* from, Word* to, auto put)
                     __attribute__((always_inline)) { sweep_by_counting(logic, from, to, put); });
        });
    if (!counted)
      run_by([&](const Word* from, Word* to, auto put) { sweep_by_steps(program, from, to, put); });
  }

 private:
  static constexpr int kVectors = kStripRows / kLanes;  // in a strip

  struct Strip {
    int start;  // in a plane's words
    unsigned short band;
    unsigned short above;  // the number of the strip above
  };

  // Each of these is given the vectors of a strip in order.
  struct Store {
    [[gnu::always_inline]] void operator()(Word* rows, int /*vector*/, const Strip& /*strip*/,
                                           const V& next) const {
      Isa::store(rows, next);
    }
  };

  struct StoreAndWake {
    Word* awake;
    Word changed = 0;  // a bit for each byte of each row

    [[gnu::always_inline]] void operator()(Word* rows, int vector, const Strip& strip, const V& next) {
      const Word bytes = Isa::occupied_bytes((Isa::load(rows) ^ next) & V(kBandCells));
      changed = vector == 0 ? bytes : changed | bytes << (8 * kLanes * vector);
      Isa::store(rows, next);
      if (vector != kVectors - 1) return;
      // There is no branch, as none could be foreseen.
      changed |= changed >> 16;
      changed |= changed >> 8;
      const Word near = kWakeTable.strips_near[changed & 0xff] | kWakeTable.strips_near[changed >> 32 & 0xff]
                                                                     << 1;
      const int above = strip.above;
      Word* west = awake + strip.band - 1;
#pragma GCC unroll 3
      for (int band = 0; band < 3; ++band) {
        west[band] |= (near >> 8 * band & 0xff) << above;
        asm("" : "+m"(west[band]));  // as one wider store, these would be slow to read back
      }
    }
  };

  template <class Words>
  [[gnu::always_inline]] static Words with_halos(const Words& west, const Words& own, const Words& east) {
    const Words neighbours = (west >> kBandWidth) | (east << kBandWidth);
    return gate(own, neighbours, Words(kBandCells), [](auto x, auto y, auto z) { return ((x ^ y) & z) ^ y; });
  }

  // Lists the strips that are awake, and fills the halos of all the rows that they will read.
  [[gnu::always_inline]] bool begin_pass() {
    Arena& arena = arena_;
    Word* const even = arena.planes[0].words;
    Strip* end = strips_;
    unsigned bands = 0;
#pragma GCC unroll 16
    for (int band = kArenaBands - 2; band > 0; --band)
      bands = 2 * (bands + static_cast<unsigned>(arena.awake.bands[band] != 0));
    for (; bands != 0; bands &= bands - 1) {
      const int band = __builtin_ctz(bands);
      const Word awake = arena.awake.bands[band];
      arena.awake.bands[band] = 0;
      arena.used.bands[band] |= awake;
      const auto first_row = [band](Word strips) {
        return band * kBandStride + __builtin_ctzll(strips) * kStripRows;
      };
      for (Word strips = awake; strips != 0; strips &= strips - 1) {
        *end++ = {first_row(strips), static_cast<unsigned short>(band),
                  static_cast<unsigned short>(__builtin_ctzll(strips) - 1)};
#pragma GCC unroll 8
        for (int i = 0; i < kVectors; ++i) {
          Word* own = even + first_row(strips) + i * kLanes;
          Isa::store(own,
                     with_halos(Isa::load(own - kBandStride), Isa::load(own), Isa::load(own + kBandStride)));
        }
      }
      // In turn, the first strip of a run and the one after its last.
      for (Word ends = awake ^ awake << 1; ends != 0; ends &= ends - 1) {
        fill_sleeping_halos(arena, first_row(ends) - 1);
        ends &= ends - 1;
        fill_sleeping_halos(arena, first_row(ends));
      }
    }
    end_ = end;
    return end != strips_;
  }

  [[gnu::always_inline]] static void fill_sleeping_halos(Arena& arena, long row) {
#pragma GCC unroll 2
    for (ArenaPlane& plane : arena.planes) {
      Word* own = plane.words + row;
      *own = with_halos(own[-kBandStride], *own, own[kBandStride]);
    }
  }

  // Counts are the same in a mirror, so the sums can run down the columns first.
  template <class Counting>
  [[gnu::always_inline]] static V next_of(const Counting& logic, const V& above, const V& cells,
                                          const V& below) {
    RowSum<V> own = {parity(above, below, cells), majority(above, below, cells)};
    RowSum<V> west = {own.ones + own.ones, own.twos + own.twos};
    RowSum<V> east = {own.ones >> 1, own.twos >> 1};
    if constexpr (std::is_same_v<Counting, ConwayLogic<V>>) {
      // With no second row to share a sum with, it is shorter to count the eight neighbours alone.
      // They are two or three if just one of these four pairs is there.
      const V pair = above & below;
      const V carry = majority(west.ones, east.ones, above ^ below);
      const V odd_pairs = parity(west.twos, east.twos, carry) ^ pair;
      const V not_three_pairs = (west.twos | east.twos) ^ (carry | pair);
      return odd_pairs & not_three_pairs & (parity(west.ones, east.ones, above ^ below) | cells);
    } else {
      return logic.next(logic.add(west, own), east, cells);
    }
  }

  template <class Counting, class Put>
  [[gnu::always_inline]] void sweep_by_counting(const Counting& logic, const Word* from, Word* to, Put put) {
    for (const Strip *strip = strips_, *end = end_; strip != end; ++strip) {
      const int start = strip->start;
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        const Word* rows = from + start + i * kLanes;
        put(to + start + i * kLanes, i, *strip,
            next_of(logic, Isa::load(rows - 1), Isa::load(rows), Isa::load(rows + 1)));
      }
    }
  }

  template <class Put>
  [[gnu::noinline]] void sweep_by_steps(const Program& program, const Word* from, Word* to, Put put) {
    constexpr int kStrips = kSites / kVectors;
    StepRunner<V> runner(program);
    for (long first = 0, count = end_ - strips_; first < count; first += kStrips) {
      const Strip* strips = strips_ + first;
      const long wanted = count - first < kStrips ? count - first : kStrips;
      V around[3][3][kSites];
      for (int site = 0; site < kSites; ++site) {
        const Word* rows = from + strips[site / kVectors < wanted ? site / kVectors : 0].start;
#pragma GCC unroll 3
        for (int y = 0; y < 3; ++y) {
          const V cells = Isa::load(rows + site % kVectors * kLanes + y - 1);
          around[y][0][site] = cells + cells;
          around[y][1][site] = cells;
          around[y][2][site] = cells >> 1;
        }
      }
      runner.run(&around[0][0][0] + 4 * kSites, kSites, 3 * kSites, [&](int site, const V& cells) {
        if (site / kVectors >= wanted) return;
        const Strip& strip = strips[site / kVectors];
        put(to + strip.start + site % kVectors * kLanes, site % kVectors, strip, cells);
      });
    }
  }

  Arena& arena_;
  Word* even_;
  Word* odd_;
  Strip* end_ = nullptr;
  Strip strips_[kArenaBands * kWordBits];  // those to step
};

template <class Isa>
void step_arena(Arena& arena, const Program& program, int passes, int generations) {
  ArenaStepper<Isa>(arena).run(program, passes, generations);
}

}  // namespace tilelife::kernel
