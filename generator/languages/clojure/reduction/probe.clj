;; Put before a probed program, to report its values on stdout. It runs on every dialect.
;; It leans on as little of the core library as it can, since any of that may be what is faulty.

(def smith-anything
  (cond (resolve 'Throwable) 'Throwable
        (= "basilisp.core" (namespace `first)) 'python/Exception
        :else :default))

(defmacro smith-catching [form error handler]
  (list 'try form (list 'catch smith-anything error handler)))

(def smith-stdout *out*)
(def smith-usual-numbers [(type 0) (type 0.5)])
(def smith-cells {(type (atom 0)) :atom, (type (volatile! 0)) :volatile})
(def smith-data)

;; There is room for the largest value that we generate. One with more items may be infinite.
(def smith-items
  (fn* [tag kind items]
    (loop* [backwards (), items (seq items), room 12500]
      (cond (nil? items) [tag (if kind (pr-str kind) "") backwards]
            (zero? room) [:opaque]
            :else (recur (cons (smith-data (first items)) backwards) (next items) (dec room))))))

;; A value as plain data, which values.py turns into source.
(def smith-data
  (fn* [x]
    (let* [kind (type x)
           data (cond (identical? kind (smith-usual-numbers 0)) x
                      (identical? kind (smith-usual-numbers 1)) x
                      (nil? x) x
                      (true? x) x
                      (false? x) x
                      (string? x) x
                      (char? x) [:char (int x)]
                      (number? x) [:number (pr-str kind) x]
                      (keyword? x) [:keyword (namespace x) (name x)]
                      (symbol? x) [:symbol (namespace x) (name x)]
                      (vector? x) (smith-items :vector nil x)
                      (record? x) (smith-items :record kind x)
                      (map? x) (smith-items :map kind x)
                      (set? x) (smith-items :set kind x)
                      (sequential? x) (smith-items :seq kind x)
                      (smith-cells kind) [(smith-cells kind) (smith-data @x)]
                      (fn? x) [:opaque]
                      (reduced? x) [:reduced (smith-data @x)]
                      :else (smith-catching (smith-items :array kind x) _ [:opaque]))]
      (if (if (coll? x) (meta x))
        [:meta data (smith-data (meta x))]
        data))))

(def smith-say
  (fn* [report]
    (binding [*out* smith-stdout, *print-length* nil, *print-level* nil, *print-meta* false, *print-readably* true]
      (prn report))))

(def smith-value
  (fn* [x] (smith-catching (smith-data x) _ [:throws])))
