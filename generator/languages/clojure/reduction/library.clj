;; Prints what library.py needs to copy a function out of a JVM runner's own sources: its namespace and the names there
;; that a program cannot use on the first line, and then its definition.

(defn smith-source [function]
  (let [{:keys [ns file line]} (meta (resolve function))
        text (slurp (.getResource (clojure.lang.RT/baseLoader) file) :encoding "UTF-8")
        [opening & below] (drop (dec line) (.split text "\n"))]
    (apply println (ns-name ns) (remove resolve (keys (ns-interns ns))))
    (run! println (cons opening (take-while #(not (.startsWith ^String % "(")) below)))))
