(ns properties
  (:require [clojure.test :refer [deftest is run-tests use-fixtures]]
            [clojure.test.check :as tc]
            [clojure.test.check.clojure-test :refer [defspec]]
            [clojure.test.check.generators :as gen]
            [clojure.test.check.properties :as prop]
            [shop.price :as price]))

(def ^:dynamic *open* false)
(use-fixtures :each (fn [run] (binding [*open* true] (run))))

(defn tenth [x] (quot 10 x))

(def sorted (prop/for-all [v (gen/vector gen/nat)] (= v (sort v))))
(tc/quick-check 50 sorted)

(defspec throws 30 (prop/for-all [x gen/nat] (tenth x)))
(defspec lists (prop/for-all [[xs name] (gen/tuple (gen/list gen/nat) gen/symbol)] (< (count xs) 2)))
(defspec objects (prop/for-all [x (gen/fmap (fn [n] [(Object.) (atom n) #(inc n)]) gen/nat)] false))
(defspec has-fixtures (prop/for-all [x gen/nat] (println "noise") (.println System/out "noise") *open*))
(defspec discounts (prop/for-all [x gen/nat] (<= (price/discounted x) x)))
(defspec sleeps (prop/for-all [x gen/nat] (when (System/getProperty "sleepy") (Thread/sleep 600000)) true))
(def impossible (prop/for-all [x (gen/such-that neg? gen/nat)] true))
(def dependent (gen/let [n gen/nat] (prop/for-all [m (gen/choose 0 n)] (< m 7))))

(defspec nested
  (prop/for-all [v (gen/not-empty (gen/vector gen/nat))]
    (prop/for-all [e (gen/elements v)] (< e 5))))
(defspec nested-check (prop/for-all [_ gen/nat] (tc/quick-check 30 (prop/for-all [e gen/nat] (< e 3)))))
(defspec nested-in-and (prop/for-all [_ gen/nat] (and (prop/for-all [_ gen/nat] false) true)))
(defspec nested-lazily (prop/for-all [_ gen/nat] (for [_ [1 2]] (prop/for-all [_ gen/nat] false))))
(defspec old-style (prop/for-all [gen/nat] (fn [_] false)))

(prop/for-all [x gen/nat] (>= x 0))
(deftest inside (is (:pass? (tc/quick-check 10 (prop/for-all [x gen/nat] false)))))
(run-tests)

(def rare (prop/for-all [x (gen/choose 0 4000)] (not= x 7)))

(def calls (atom 0))
(def tires-once (prop/for-all [x gen/nat] (not= (swap! calls inc) 9050)))
