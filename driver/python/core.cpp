// tilelife._core: the public header with the GIL released, and safe from a second thread. The package
// beside this file gives it Python's manners, and _core.pyi its types.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <chrono>
#include <tilelife/tilelife.hpp>

namespace tilelife::python {
namespace {

namespace py = pybind11;
using Pair = std::array<std::int64_t, 2>;
using Corners = std::array<std::int64_t, 4>;
using Texts = std::array<std::string, 2>;
using SoupFields =
    std::tuple<Pair, double, std::uint64_t, std::uint64_t, std::string, std::optional<std::string>>;

struct Handle {
  Handle(int threads, std::uint64_t memory_limit, int engine)
      : options{threads, memory_limit, &stop}, world(options, static_cast<Engine>(engine)) {}

  StopFlag stop = false;
  Options options;
  World world;
  bool busy = false;  // guarded by the GIL
};

// For what is over at once, and so need not give up the GIL.
World& idle(Handle& handle) {
  if (handle.busy) throw std::runtime_error("this World is in use by another thread");
  return handle.world;
}

// Keeps other threads from one or two worlds, and lets them have the GIL.
class Working {
 public:
  explicit Working(Handle& handle) : Working(handle, handle) {}
  Working(Handle& first, Handle& second) : first_(first), second_(second) {
    idle(first);
    idle(second);
    first.busy = second.busy = true;
    thread_ = PyEval_SaveThread();
  }
  Working(const Working&) = delete;
  Working& operator=(const Working&) = delete;
  ~Working() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      // An interpreter that is exiting unwinds any other thread that asks for the GIL, which would abort
      // here.
      while (true) pause();
    }
    first_.busy = second_.busy = false;
  }

 private:
  Handle& first_;
  Handle& second_;
  PyThreadState* thread_;
};

template <class Act>
auto work(Handle& handle, const Act& act) {
  const Working working(handle);
  return act(handle.world);
}

// An array whose rows follow one another.
template <class Item>
class Rows {
 public:
  explicit Rows(const py::buffer& array, int axes = 2) : info_(array.request(!std::is_const_v<Item>)) {
    if (info_.ndim != axes || info_.itemsize != sizeof(Item) || PyBuffer_IsContiguous(info_.view(), 'C') == 0)
      throw py::value_error("expected a contiguous array of " + std::to_string(axes) + " axes");
  }

  [[nodiscard]] Item* data() const { return static_cast<Item*>(info_.ptr); }
  [[nodiscard]] std::int64_t width() const { return info_.shape[info_.ndim - 1]; }
  [[nodiscard]] std::int64_t height() const { return info_.shape[info_.ndim - 2]; }
  [[nodiscard]] std::int64_t layers() const { return info_.shape[0]; }
  // The package has seen to it that this cannot overflow.
  [[nodiscard]] Bounds at(Cell corner) const {
    return {corner, {corner.x + width() - 1, corner.y + height() - 1}};
  }

 private:
  py::buffer_info info_;
};

// A message may quote bytes that are not UTF-8.
std::vector<py::bytes> as_bytes(const std::vector<std::string>& messages) {
  return {messages.begin(), messages.end()};
}

template <class Item>
py::bytearray bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

Setting setting_of(const Texts& texts) { return {texts[0], texts[1]}; }

Soup soup_of(const SoupFields& fields) {
  const auto& [size, density, seed, index, symmetry, root] = fields;
  return {size[0], size[1], density, seed, index, symmetry, root};
}

void define_errors(py::module_& module) {
  static PyObject* const limit_error = PyErr_NewExceptionWithDoc(
      "tilelife.LimitError", "A limit of memory, coordinates or size was met. The world is still usable.",
      PyExc_RuntimeError, nullptr);
  module.add_object("LimitError", limit_error);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    // A message may quote bytes that are not UTF-8.
    const auto text_of = [](const Error& error) {
      return py::bytes(error.what()).attr("decode")("utf-8", "replace");
    };
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      PyErr_SetObject(PyExc_ValueError, text_of(error).ptr());
    } catch (const FileError& error) {
      // Given a number, OSError makes the subclass that goes with it.
      const py::object arguments =
          error.error_number() == 0 ? text_of(error) : py::make_tuple(error.error_number(), text_of(error));
      PyErr_SetObject(PyExc_OSError, arguments.ptr());
    } catch (const LimitError& error) {
      PyErr_SetObject(limit_error, text_of(error).ptr());
    }
  });
}

void define_loading(py::class_<Handle>& type) {
  type.def("load", [](Handle& self, const std::string& pattern, const Texts& setting) {
    work(self, [&](World& world) { world.load_as(pattern, setting_of(setting)); });
  });
  type.def("parse", [](Handle& self, const std::string& text, const Texts& setting) {
    work(self, [&](World& world) { world.parse(text, setting_of(setting)); });
  });
  type.def("clear", [](Handle& self, const Texts& setting) {
    work(self, [&](World& world) { world.clear(setting_of(setting)); });
  });
  type.def("load_soup", [](Handle& self, const SoupFields& soup, const Texts& setting) {
    work(self, [&](World& world) { world.load_soup(soup_of(soup), setting_of(setting)); });
  });
  type.def("load_scatter", [](Handle& self, Handle& pattern, std::uint64_t count, Pair area,
                              std::uint64_t seed, const Texts& setting) {
    const Working working(self, pattern);
    self.world.load_scatter(pattern.world, {count, area[0], area[1], seed}, setting_of(setting));
  });
  type.def("load_copy", [](Handle& self, Handle& other) {
    const Working working(self, other);
    self.world.load_copy(other.world);
  });
  type.def("load_array", [](Handle& self, const py::buffer& array, const Texts& setting) {
    const Rows<const std::uint8_t> cells(array);
    work(self, [&](World& world) {
      world.load_array(cells.data(), cells.width(), cells.height(), setting_of(setting));
    });
  });
  type.def("warnings", [](Handle& self) { return as_bytes(idle(self).warnings()); });
}

void define_changing(py::class_<Handle>& type) {
  type.def("set_stop", [](Handle& self, bool stop) { self.stop = stop; });
  type.def("set_rule", [](Handle& self, const std::string& rule) {
    work(self, [&](World& world) { world.set_rule(rule); });
  });
  type.def("set", [](Handle& self, Pair cell, bool alive) { idle(self).set({cell[0], cell[1]}, alive); });
  type.def("set_cells", [](Handle& self, const py::buffer& array, bool alive) {
    const Rows<const std::int64_t> pairs(array);
    work(self, [&](World& world) {
      std::vector<Cell> cells(pairs.width() * pairs.height() / 2);
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = {pairs.data()[2 * i], pairs.data()[2 * i + 1]};
      world.set_cells(cells, alive);
    });
  });
  type.def("place", [](Handle& self, Handle& pattern, Pair corner, int turn, bool flip) {
    const Working working(self, pattern);
    self.world.place(pattern.world, {corner[0], corner[1]}, turn, flip);
  });
  type.def("step", [](Handle& self, std::uint64_t generations, double seconds) {
    return work(self, [&](World& world) {
      const std::uint64_t goal = world.generation() + generations;
      const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
      world.step_while(generations, [&] { return std::chrono::steady_clock::now() < end; });
      return goal - world.generation();
    });
  });
}

// The handle lends only its options. Boards have three axes, and the room for results must suit them.
void define_boards(py::class_<Handle>& type) {
  type.def("step_boards",
           [](Handle& self, const py::buffer& before, const py::buffer& after, std::uint64_t generations,
              std::optional<std::uint64_t> every, const Texts& setting) {
             const Rows<const std::uint8_t> in(before, 3);
             const Rows<std::uint8_t> out(after, 3);
             const Boards boards = {in.data(), in.layers(), in.width(), in.height()};
             const Working working(self);
             if (every)
               return history(boards, out.data(), generations, *every, setting_of(setting), self.options);
             step(boards, out.data(), generations, setting_of(setting), self.options);
           });
  type.def("history_bytes",
           [](Handle& self, std::uint64_t frame_bytes, std::uint64_t generations, std::uint64_t every) {
             return history_bytes(frame_bytes, generations, every, self.options);
           });
}

void define_asking(py::class_<Handle>& type) {
  type.def("generation", [](Handle& self) { return idle(self).generation(); });
  type.def("setting", [](Handle& self) { return Texts{idle(self).rule(), idle(self).board()}; });
  type.def("memory_limit", [](Handle& self) { return idle(self).options().memory_limit; });
  type.def("alive", [](Handle& self, Pair cell) { return idle(self).alive({cell[0], cell[1]}); });
  type.def("population", [](Handle& self) { return work(self, std::mem_fn(&World::population_text)); });
  type.def("digest", [](Handle& self) { return work(self, std::mem_fn(&World::digest)); });
  type.def("bounds", [](Handle& self) {
    const std::optional<Bounds> box = work(self, std::mem_fn(&World::bounds));
    return box ? std::optional(Corners{box->min.x, box->min.y, box->max.x, box->max.y}) : std::nullopt;
  });
  type.def("cells", [](Handle& self) { return bytes_of(work(self, std::mem_fn(&World::cells))); });
  type.def("equals", [](Handle& self, Handle& other) {
    const Working working(self, other);
    return self.world == other.world;
  });
  type.def("to_png", [](Handle& self, int side) {
    return py::bytes(work(self, [&](World& world) { return world.to_png(side); }));
  });
  type.def("to_array", [](Handle& self, Pair corner, const py::buffer& array) {
    const Rows<std::uint8_t> cells(array);
    work(self, [&](World& world) { world.to_array(cells.at({corner[0], corner[1]}), cells.data()); });
  });
  type.def("save", [](Handle& self, const std::string& path) {
    return as_bytes(work(self, [&](World& world) { return world.save(path); }));
  });
  type.def("serialize", [](Handle& self, const std::string& format) {
    return py::bytes(work(self, [&](World& world) { return world.serialize(format); }));
  });
  type.def("fate", [](Handle& self, std::uint64_t generations, bool only_period) {
    return work(self, [&](World& world) {
      return (only_period ? world.check_period(generations) : world.fate(generations)).json;
    });
  });
  // The handle lends only its options.
  type.def("census", [](Handle& self, std::uint64_t count, const SoupFields& first, const Texts& setting,
                        std::uint64_t limit) {
    const Working working(self);
    return census(count, soup_of(first), setting_of(setting), limit, self.options);
  });
}

}  // namespace
}  // namespace tilelife::python

PYBIND11_MODULE(_core, module) {  // NOLINT: the macro's own code
  using namespace tilelife::python;
  module.attr("version") = TILELIFE_VERSION;
  define_errors(module);
  py::class_<Handle> type(module, "Handle", py::module_local());
  type.def(py::init<int, std::uint64_t, int>());
  define_loading(type);
  define_changing(type);
  define_boards(type);
  define_asking(type);
}
