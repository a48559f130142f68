// Where a pattern is drawn: in tiles here, or passed on as it comes to a store that spans machines.
#pragma once

#include "driver/patterns/pattern_copy.hpp"
#include "driver/support/pinned.hpp"

namespace tilelife::driver {

struct Soup;

// Cells that this process does not hold.
class RemoteCells : public CellSource {
 public:
  // Throws MemoryLimitError if they do not fit.
  virtual void add(const CellSource& cells) = 0;
  virtual void set_rule(const tiles::Rule& rule) = 0;
  virtual void set_generation(Generation generation) = 0;
};

class RemoteStore : Pinned {
 public:
  virtual ~RemoteStore() = default;

  virtual std::shared_ptr<RemoteCells> make_cells() = 0;
  // A checked soup, of which each part is made where it is kept.
  virtual Pattern make_soup(const Soup& soup, const tiles::Rule& rule) = 0;
};

class Canvas : Pinned {
 public:
  explicit Canvas(const tiles::EngineOptions& options, RemoteStore* remote = nullptr);

  // To draw on. It may hold only what was drawn last, and is another map after a move or an inversion.
  [[nodiscard]] TileMap& map() { return *map_; }
  // All that has been drawn.
  [[nodiscard]] const CellSource& cells();

  // These two keep the generation.
  void move(Point offset);
  // Exchanges live and dead within the box, and leaves nothing outside it.
  void invert(const Box& box);
  // Last of all.
  Pattern finish(const tiles::Rule& rule);

 private:
  void start_map(const tiles::EngineOptions& options);
  void pass_on();
  Pattern take();

  RemoteStore* remote_;
  std::shared_ptr<TileMap> map_;
  std::shared_ptr<RemoteCells> passed_on_;
};

// The cells within `box`, moved, on a canvas of their own.
Pattern copy_of(const CellSource& pattern, const Box& box, Point offset, const tiles::EngineOptions& options,
                RemoteStore* remote);

}  // namespace tilelife::driver
