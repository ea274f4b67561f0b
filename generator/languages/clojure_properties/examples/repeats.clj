;; A false property whose failing input has some way to shrink.
(ns examples.repeats
  (:require [clojure.test.check.generators :as gen]
            [clojure.test.check.properties :as prop]))

;; dedupe removes only the repeats that stand side by side.
(def dedupe-leaves-no-repeats
  (prop/for-all [items (gen/vector gen/small-integer)]
    (= (dedupe items) (distinct items))))
