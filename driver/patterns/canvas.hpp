// Where a pattern is drawn: in tiles here, or passed on as it comes to a backend.
#pragma once

#include "driver/patterns/pattern_copy.hpp"
#include "driver/support/pinned.hpp"

namespace tilelife::driver {

struct Soup;

// Cells that a backend holds.
class BackendCells : public CellSource {
 public:
  // Throws MemoryLimitError if they do not fit.
  virtual void add(const CellSource& cells) = 0;
  virtual void set_rule(const tiles::Rule& rule) = 0;
  virtual void set_generation(Generation generation) = 0;
};

// A way to hold and step cells other than in this process's own tiles. Wherever one may be given, null means
// none.
class Backend : Pinned {
 public:
  virtual ~Backend() = default;

  virtual std::unique_ptr<Engine> make_engine(const tiles::EngineOptions& options) = 0;
  // The same options for readers and generators, with all the memory that the backend has.
  [[nodiscard]] virtual tiles::EngineOptions pooled(tiles::EngineOptions options) const = 0;
  virtual std::shared_ptr<BackendCells> make_cells() = 0;
  // A checked soup, of which each part is made where it is kept.
  virtual Pattern make_soup(const Soup& soup, const tiles::Rule& rule) = 0;
};

class Canvas : Pinned {
 public:
  explicit Canvas(const tiles::EngineOptions& options, Backend* backend = nullptr);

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

  Backend* backend_;
  std::shared_ptr<TileMap> map_;
  std::shared_ptr<BackendCells> passed_on_;
};

// The cells within `box`, moved, on a canvas of their own.
Pattern copy_of(const CellSource& pattern, const Box& box, Point offset, const tiles::EngineOptions& options,
                Backend* backend);

// New maps, at generation 0 and under Conway's rule on the plane: of those cells, and of the dead ones in
// `box`.
std::shared_ptr<TileMap> part_of(const CellSource& pattern, const Box& box, Point offset = {},
                                 const tiles::EngineOptions& options = {});
std::shared_ptr<TileMap> inverse_of(const CellSource& pattern, const Box& box,
                                    const tiles::EngineOptions& options = {});

}  // namespace tilelife::driver
