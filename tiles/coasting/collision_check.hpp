#pragma once

#include <atomic>
#include <vector>

#include "tiles/coasting/ship.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

// Says which ships cannot be proved to stay alone for the next `span` generations.
class CollisionCheck {
 public:
  CollisionCheck(ThreadPool& threads, const GroupStore& store) : threads_(threads), store_(store) {}

  // Each returns the numbers of such ships, highest first.
  std::vector<std::size_t> near_each_other(std::span<const Ship> ships, Generation generation, Coord span);
  std::vector<std::size_t> near_tiles(std::span<const Ship> ships, Generation generation, Coord span,
                                      int buffer);

 private:
  static constexpr std::size_t kNobody = ~std::size_t{0};

  struct Entry {
    Box track;
    Path path;
    Box start;         // of the path
    std::size_t next;  // in the same bucket
  };

  template <class Visit>
  void share(std::size_t count, const Visit& visit);
  [[nodiscard]] Coord square_of(Coord cell) const { return cell >> square_bits_; }
  std::atomic<std::size_t>& bucket(Point square);
  void find_meetings(std::size_t own, Coord span, std::vector<std::size_t>& found);
  std::vector<std::size_t> take_found();

  ThreadPool& threads_;
  const GroupStore& store_;
  // A hash table of ships by the square that holds their track's corner.
  int square_bits_ = 0;  // a square's side is just over the span
  std::vector<Entry> entries_;
  std::vector<std::atomic<std::size_t>> buckets_;
  std::vector<std::vector<std::size_t>> found_{static_cast<std::size_t>(threads_.size())};  // by thread
};

}  // namespace tilelife::tiles
